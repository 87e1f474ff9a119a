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
      <artifactId>functions</artifactId>
      <version>${project.version}</version>
    </dependency>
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

  <build>
    <plugins>
      <!-- ./eksr runs this module's main classes with this class path, and dates the build by the file. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
              <regenerateFile>true</regenerateFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <systemPropertyVariables>
                <eksr.root>${project.basedir}/..</eksr.root>
              </systemPropertyVariables>
              <!-- These tests mostly wait, each on a cluster of its own. -->
              <properties>
                <configurationParameters>
                  junit.jupiter.execution.parallel.enabled = true
                  junit.jupiter.execution.parallel.mode.default = concurrent
                  junit.jupiter.execution.parallel.config.strategy = fixed
                  junit.jupiter.execution.parallel.config.fixed.parallelism = 8
                </configurationParameters>
              </properties>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Mutation testing; see docs/reliability.md. -->
    <profile>
      <id>mutants</id>
      <properties>
        <mutate>eksreconciler.plan.*,eksreconciler.kind.*,eksreconciler.run.*</mutate>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <phase>test-compile</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <crossModule>true</crossModule>
              <targetClasses>${mutate}</targetClasses>
              <!-- A surviving mutant runs every test that reaches it, so of the scenarios only those about runs take part. -->
              <targetTests>
                <test>eksreconciler.plan.*</test>
                <test>eksreconciler.kind.*</test>
                <test>eksreconciler.run.*</test>
                <test>eksreconciler.scenario.EventQueueTest</test>
                <test>eksreconciler.scenario.ExpectedPlanTest</test>
                <test>eksreconciler.scenario.FoundingCasesTest</test>
                <test>eksreconciler.scenario.NotificationTest</test>
                <test>eksreconciler.scenario.PauseAndStopTest</test>
                <test>eksreconciler.scenario.RacesTest</test>
                <test>eksreconciler.scenario.RestraintTest</test>
                <test>eksreconciler.scenario.SweepTest</test>
                <test>eksreconciler.scenario.TakeOverTest</test>
                <test>eksreconciler.scenario.WindowAndPatchTest</test>
                <test>eksreconciler.scenario.CorrectionsTest</test>
              </targetTests>
              <additionalClasspathElements>${project.basedir}/../functions/target/test-classes</additionalClasspathElements>
              <excludedTestClasses>*FuzzTest</excludedTestClasses>
              <excludedGroups>large</excludedGroups>
              <classpathDependencyExcludes>net.jqwik:jqwik-engine</classpathDependencyExcludes>
              <!-- A time-out counts as a kill, so a cold JVM must not cause one. -->
              <timeoutConstant>8000</timeoutConstant>
              <jvmArgs>-Dscenario.hurried=true,-Deksr.root=${project.basedir},-XX:+UseSerialGC,-XX:TieredStopAtLevel=1,-Xmn256m,-Xmx1g</jvmArgs>
              <threads>2</threads>
              <mutationThreshold>85</mutationThreshold>
              <outputFormats>HTML,XML</outputFormats>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
