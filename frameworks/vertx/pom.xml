<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.waybill</groupId>
    <artifactId>waybill-frameworks</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>waybill-frameworks-vertx</artifactId>

  <properties>
    <!-- The one that vertx-kafka-client brings. -->
    <kafka.version>4.2.0</kafka.version>
  </properties>

  <dependencies>
    <!-- Shows that the sandbox needs no broker on the class path. -->
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-sandbox</artifactId>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>org.apache.kafka</groupId>
          <artifactId>kafka_2.13</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-kafka-client</artifactId>
      <version>5.2.3</version>
      <scope>test</scope>
    </dependency>
    <!-- Its annotations are on the client's classes, and the compiler warns without them. -->
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-codegen-api</artifactId>
      <version>5.2.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
