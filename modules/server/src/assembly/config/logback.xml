<!-- Stackroll's log. STACKROLL_LOG_FORMAT=json writes one JSON object a line in place of text. -->
<configuration>
  <condition class="ch.qos.logback.core.boolex.PropertyEqualityCondition">
    <key>STACKROLL_LOG_FORMAT</key>
    <value>json</value>
  </condition>
  <if>
    <then>
      <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
        <target>System.err</target>
        <encoder class="ch.qos.logback.classic.encoder.JsonEncoder">
          <withFormattedMessage>true</withFormattedMessage>
          <withMessage>false</withMessage>
          <withArguments>false</withArguments>
          <withContext>false</withContext>
          <withNanoseconds>false</withNanoseconds>
          <withSequenceNumber>false</withSequenceNumber>
        </encoder>
      </appender>
    </then>
    <else>
      <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
        <!-- Standard output is kept for what a command was asked to print. -->
        <target>System.err</target>
        <encoder>
          <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n</pattern>
        </encoder>
      </appender>
    </else>
  </if>

  <!-- Levels are TRACE, DEBUG, INFO, WARN and ERROR. -->
  <logger name="dev.stackroll" level="INFO"/>
  <!-- It warns of every PostgreSQL newer than itself; its real failures come as exceptions. -->
  <logger name="org.flywaydb" level="ERROR"/>
  <!-- It asks for access to the JDK's internals, for features that Stackroll does not use. -->
  <logger name="com.hazelcast.instance.impl.HazelcastInstanceFactory" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
