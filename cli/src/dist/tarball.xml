<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>tarball</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>../agent/target/waybill-agent.jar</source>
      <outputDirectory>agent</outputDirectory>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>target/dist</directory>
      <outputDirectory/>
      <excludes>
        <exclude>bin/waybill</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>target/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <includes>
        <include>waybill</include>
      </includes>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>docs/**</include>
        <include>monitoring/**</include>
        <include>examples/*.tsv</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
