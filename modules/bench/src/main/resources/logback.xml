<!-- The benchmarks, and the servers that they start, log as the command line does. -->
<configuration>
  <include resource="dev/stackroll/server/logback.xml"/>
</configuration>
