<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stackroll</groupId>
    <artifactId>stackroll</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>stackroll-cluster</artifactId>
  <description>Leases, membership and the routing of requests between nodes.</description>

  <dependencies>
    <dependency>
      <groupId>dev.stackroll</groupId>
      <artifactId>stackroll-messaging</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.stackroll</groupId>
      <artifactId>stackroll-postgres</artifactId>
    </dependency>
    <!-- An application that embeds the server must not get a cluster manager with it. -->
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-hazelcast</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.stackroll</groupId>
      <artifactId>stackroll-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-junit5</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
