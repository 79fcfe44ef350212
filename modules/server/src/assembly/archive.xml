<?xml version="1.0" encoding="UTF-8"?>
<!-- What scripts/package packs. Modes are stated, so that they do not follow the builder's umask. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <!-- Every builder reads this name, whereas only BuildKit reads Dockerfile.dockerignore. -->
    <file>
      <source>${project.basedir}/src/assembly/dockerignore.txt</source>
      <destName>.dockerignore</destName>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.basedir}/../web/target/THIRD-PARTY-DASHBOARD.txt</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/src/assembly</directory>
      <outputDirectory/>
      <includes>
        <include>LICENSES.md</include>
        <include>config</include>
        <include>config/stackroll.yaml</include>
        <include>config/logback.xml</include>
        <include>config/stackroll.service</include>
        <include>config/Dockerfile</include>
        <include>config/compose.yaml</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../../scripts/archive</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}</directory>
      <outputDirectory/>
      <includes>
        <include>stackroll-server.jar</include>
        <include>lib/</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../local/target/elasticsearch</directory>
      <outputDirectory>elasticsearch</outputDirectory>
      <excludes>
        <exclude>assembled-*</exclude>
        <!-- The server starts the node itself. -->
        <exclude>bin/*</exclude>
      </excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>CONTRIBUTING.md</include>
        <include>docs/</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
</assembly>
