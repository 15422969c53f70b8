@echo off
rem Starts Waybill's command line on Windows. UNTESTED: this script has never been run on Windows.
rem It honours JAVA_HOME, JAVA_OPTS and CLASSPATH as bin/waybill does, and uses no class-data archive.
setlocal

set "WAYBILL_HOME=%~dp0.."
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"

rem Java 17 is the first release to know this option.
"%JAVA%" --enable-native-access=ALL-UNNAMED -version >nul 2>&1
if errorlevel 1 (
    echo waybill: Java 17 or later is needed. Install it, and put it on PATH or in JAVA_HOME. 1>&2
    exit /b 2
)

set "JARS=%WAYBILL_HOME%\lib\*;%WAYBILL_HOME%\lib\schema\*;%WAYBILL_HOME%\lib\broker\*"
if defined CLASSPATH set "JARS=%JARS%;%CLASSPATH%"

"%JAVA%" -Xlog:disable -Xlog:all=warning:stderr --enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -Xms64m -Xmn16m ^
    %JAVA_OPTS% -cp "%JARS%" dev.waybill.cli.Main %*
exit /b %errorlevel%
