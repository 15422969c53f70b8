<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter">
      <level>WARN</level>
    </filter>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n%ex{3}</pattern>
    </encoder>
  </appender>

  <!-- LogCapture sees all that the library can say; the console gets only warnings. -->
  <logger name="dev.waybill" level="TRACE"/>
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
