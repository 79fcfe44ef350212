<configuration>
  <!-- Standard output is kept for what a command was asked to print. -->
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.stackroll" level="INFO"/>
  <!-- It warns of every PostgreSQL newer than itself; its real failures come as exceptions. -->
  <logger name="org.flywaydb" level="ERROR"/>
  <!-- It asks for access to the JDK's internals, for features that Stackroll does not use. -->
  <logger name="com.hazelcast.instance.impl.HazelcastInstanceFactory" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
