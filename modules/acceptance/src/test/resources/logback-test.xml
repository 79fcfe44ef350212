<configuration>
  <include resource="dev/stackroll/server/logback.xml"/>
</configuration>
