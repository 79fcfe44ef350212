<?xml version="1.0" encoding="UTF-8"?>
<!-- Lays out target/elasticsearch from the parts that pom.xml fetches. A node may be running from
     that folder, so it is left alone until the parts or this file change. -->
<project name="elasticsearch" default="assemble">
  <property name="home" location="${project.build.directory}/elasticsearch"/>
  <property name="draft" location="${project.build.directory}/elasticsearch-draft"/>

  <target name="check">
    <checksum file="${ant.file.elasticsearch}" algorithm="SHA-256" property="recipe"/>
    <property name="stamp" value="assembled-${elasticsearch.version}-${recipe}"/>
    <uptodate property="assembled" targetfile="${home}/${stamp}">
      <srcfiles dir="${parts}"/>
    </uptodate>
  </target>

  <macrodef name="add-module">
    <attribute name="name"/>
    <sequential>
      <copy todir="${draft}/modules/@{name}">
        <fileset dir="${parts}/@{name}"/>
      </copy>
      <unzip src="${parts}/@{name}/@{name}-${elasticsearch.version}.jar" dest="${draft}/modules/@{name}">
        <patternset includes="META-INF/es-plugins/@{name}/*"/>
        <flattenmapper/>
      </unzip>
    </sequential>
  </macrodef>

  <target name="assemble" depends="check" unless="assembled">
    <delete dir="${draft}"/>
    <unzip src="${parts}/server/elasticsearch-${elasticsearch.version}.zip" dest="${draft}">
      <cutdirsmapper dirs="1"/>
    </unzip>
    <add-module name="x-pack-esql-core"/>
    <add-module name="x-pack-esql"/>
    <!-- The descriptor also names Painless and machine learning, which are not published as jars. -->
    <replaceregexp file="${draft}/modules/x-pack-esql/plugin-descriptor.properties" byline="true"
                   match="^extended\.plugins=.*" replace="extended.plugins=x-pack-esql-core"/>
    <mkdir dir="${draft}/plugins"/>
    <touch file="${draft}/${stamp}"/>
    <!-- Under root the node runs as another user, whatever the umask of the build. -->
    <exec executable="chmod" failonerror="true">
      <arg line="-R a+rX"/>
      <arg file="${draft}"/>
    </exec>
    <chmod dir="${draft}/bin" includes="*" perm="a+x"/>
    <delete dir="${home}"/>
    <move file="${draft}" tofile="${home}"/>
  </target>
</project>
