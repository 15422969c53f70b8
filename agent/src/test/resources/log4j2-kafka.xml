<?xml version="1.0" encoding="UTF-8"?>
<!-- Every logger goes to Kafka, and nothing here keeps Waybill's out. -->
<Configuration status="error">
  <Appenders>
    <Kafka name="kafka" topic="${sys:topic}" ignoreExceptions="false">
      <PatternLayout pattern="%m"/>
      <Property name="bootstrap.servers">${sys:servers}</Property>
      <Property name="client.id">appender</Property>
      <Property name="${sys:key}">${sys:value}</Property>
    </Kafka>
    <Console name="console">
      <PatternLayout pattern="%p %c %m%n"/>
    </Console>
  </Appenders>
  <Loggers>
    <Root level="debug">
      <AppenderRef ref="kafka"/>
      <AppenderRef ref="console" level="warn"/>
    </Root>
  </Loggers>
</Configuration>
