<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>eksreconciler</groupId>
    <artifactId>eks-reconciler</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tests</artifactId>
  <description>The EKS simulator, scenarios, fault simulation, end-to-end tests, benchmarks and the demo</description>

  <dependencies>
    <dependency>
      <groupId>eksreconciler</groupId>
      <artifactId>cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>eventbridge</artifactId>
      <exclusions>
        <exclusion><groupId>software.amazon.awssdk</groupId><artifactId>apache5-client</artifactId></exclusion>
        <exclusion><groupId>software.amazon.awssdk</groupId><artifactId>netty-nio-client</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
