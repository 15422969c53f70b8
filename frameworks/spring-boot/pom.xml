<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.waybill</groupId>
    <artifactId>waybill-frameworks</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>waybill-frameworks-spring-boot</artifactId>
  <packaging>pom</packaging>
  <description>
    Each release of Boot has a module, which imports its BOM and runs the tests of spring/ and those in this folder.
  </description>

  <modules>
    <module>3.5</module>
    <module>4.0</module>
    <module>4.1</module>
    <module>4.2</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/../src/test/java</root>
                <root>${project.basedir}/../../../spring/src/test/java</root>
              </compileSourceRoots>
              <testExcludes>
                <exclude>**/Boot4*</exclude>
              </testExcludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
