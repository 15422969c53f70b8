<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.waybill</groupId>
    <artifactId>waybill-matrix-brokers</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>waybill-matrix-broker-2.1</artifactId>
  <packaging>pom</packaging>

  <properties>
    <kafka.version>2.1.1</kafka.version>
    <kafka.artifact>kafka_2.12</kafka.artifact>
  </properties>

  <dependencies>
    <!-- The release's own ZooKeeper client, 3.4.13, cannot connect on Java 14 or later. -->
    <dependency>
      <groupId>org.apache.zookeeper</groupId>
      <artifactId>zookeeper</artifactId>
      <version>3.5.9</version>
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-log4j12</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
