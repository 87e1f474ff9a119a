package eksreconciler.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.targetOwner;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import eksreconciler.run.Ports;
import eksreconciler.run.lease.Leases;
import eksreconciler.run.state.Lease;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("eksreconciler");
    private static final String[] CORE = {
        "eksreconciler.spec..", "eksreconciler.plan..", "eksreconciler.kind..", "eksreconciler.run.."
    };

    @Test
    void layersImportOnlyDownwards() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("lambda")
                .definedBy("eksreconciler.lambda..")
                .layer("aws")
                .definedBy("eksreconciler.aws..")
                .layer("run")
                .definedBy("eksreconciler.run..")
                .layer("kind")
                .definedBy("eksreconciler.kind..")
                .layer("plan")
                .definedBy("eksreconciler.plan..")
                .layer("spec")
                .definedBy("eksreconciler.spec..")
                .whereLayer("aws")
                .mayOnlyAccessLayers("run", "plan", "spec")
                .whereLayer("run")
                .mayOnlyAccessLayers("plan", "spec")
                .whereLayer("kind")
                .mayOnlyAccessLayers("plan", "spec")
                .whereLayer("plan")
                .mayOnlyAccessLayers("spec")
                .whereLayer("spec")
                .mayNotAccessAnyLayer()
                .check(CODE);
    }

    @Test
    void packagesHaveNoCycleAtAnyDepth() {
        slices().matching("eksreconciler.(**)").should().beFreeOfCycles().check(CODE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        port    |
        result  |
        state   | port result
        lease   | port state
        calls   | port state
        observe | port state lease calls
        report  | port state lease result
        notify  | port state lease result report
        accept  | port state lease result report calls observe
        loop    | port state lease result report calls observe notify
        """)
    void eachPartOfTheEngineUsesOnlyWhatItsPackageInfoAllows(String part, String uses) {
        String[] allowed = Stream.of((part + " " + Objects.toString(uses, "")).split(" "))
                .map(name -> "eksreconciler.run." + name)
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("eksreconciler.run." + part)
                .should()
                .dependOnClassesThat(resideInAPackage("eksreconciler.run..").and(not(resideInAnyPackage(allowed))))
                .check(CODE);
    }

    @Test
    void everyPackageSaysWhatItIsFor() {
        assertThat(CODE.stream().map(JavaClass::getPackageName).distinct())
                .allSatisfy(name -> assertThat(Path.of("src/main/java", name.replace('.', '/'), "package-info.java"))
                        .exists());
    }

    @Test
    void onlyLeasesChangesTheLease() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Leases.class, Lease.class)
                .should()
                .accessTargetWhere(targetOwner(type(Lease.class)).and(target(nameMatching("<init>|passedTo|released"))))
                .check(CODE);
    }

    @Test
    void aClustersClientsComeFromOnePlace() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Ports.class)
                .should()
                .accessTargetWhere(targetOwner(type(Ports.class)).and(target(nameMatching("eks|catalogs"))))
                .check(CODE);
    }

    @Test
    void kindsNeverImportEachOther() {
        slices().matching("eksreconciler.kind.(*)..")
                .should()
                .notDependOnEachOther()
                .check(CODE);
    }

    @Test
    void theCoreKnowsEksValuesButNoClient() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "software.amazon.awssdk.services..", "software.amazon.awssdk.http..", "com.amazonaws..")
                        .and(not(resideInAPackage("software.amazon.awssdk.services.eks.model"))))
                .check(CODE);
    }

    @Test
    void theCoreTakesTimeAndChanceFromItsPortsAndNeverSleeps() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .accessTargetWhere(
                        target(nameMatching("now|currentTimeMillis|nanoTime|randomUUID|random|sleep|parkNanos"))
                                .and(targetOwner(resideInAPackage("java.."))))
                .because("a seed must replay a run exactly")
                .check(CODE);
    }

    @Test
    void nothingCreatesOrDeletesACluster() {
        noClasses()
                .should()
                .accessTargetWhere(target(nameMatching("(create|delete|register|deregister)Cluster")))
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(Create|Delete|Register|Deregister)ClusterRequest.*")
                .check(CODE);
    }
}
