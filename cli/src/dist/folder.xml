<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <!-- The distribution as a folder, target/dist, which ./waybill runs and tarball.xml packs. -->
  <id>folder</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <files>
    <file>
      <source>src/dist/bin/waybill</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <lineEnding>unix</lineEnding>
    </file>
    <file>
      <source>src/dist/bin/waybill.cmd</source>
      <outputDirectory>bin</outputDirectory>
      <lineEnding>windows</lineEnding>
    </file>
  </files>

  <!-- Whatever only the Kafka server needs goes to lib/broker, which only a sandbox is given.
       Likewise lib/schema, for the commands that use a schema registry. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useTransitiveFiltering>true</useTransitiveFiltering>
      <excludes>
        <exclude>org.apache.kafka:kafka_2.13</exclude>
        <exclude>dev.waybill:waybill-schema</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/schema</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <useTransitiveFiltering>true</useTransitiveFiltering>
      <includes>
        <include>dev.waybill:waybill-schema</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/broker</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <useTransitiveFiltering>true</useTransitiveFiltering>
      <includes>
        <include>org.apache.kafka:kafka_2.13</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
