package eksreconciler.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.simulation.oracle.Meddling;
import eksreconciler.simulation.oracle.Reality;
import eksreconciler.simulation.oracle.Thing;
import eksreconciler.simulation.oracle.Timeline;
import eksreconciler.simulation.oracle.Trace;
import eksreconciler.simulation.oracle.Wish;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Simulator;
import eksreconciler.simulator.Target;
import eksreconciler.simulator.account.MemoryAccount;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.LogSetup;

/** All else that acts on the cluster: the console, other tools, an autoscaler, and EKS's own failures. */
final class Outsiders {
    private final Simulator eks;
    private final Dice dice;
    private final Trace trace;
    private final Meddling meddling;
    private final Timeline timeline;
    private int releases;

    Outsiders(Simulator eks, Dice dice, Trace trace, Meddling meddling, Timeline timeline) {
        this.timeline = timeline;
        this.eks = eks;
        this.dice = dice;
        this.trace = trace;
        this.meddling = meddling;
    }

    void autoscale() {
        eks.truth().nodegroups(Wish.NAME).stream()
                .filter(group -> group.statusAsString().equals("ACTIVE") && dice.chance(0.7))
                .forEach(group -> {
                    int size = Math.max(
                            group.scalingConfig().minSize(),
                            1 + dice.below(group.scalingConfig().maxSize()));
                    trace.note(() -> "the autoscaler takes " + group.nodegroupName() + " to " + size);
                    eks.autoscale(Wish.NAME, group.nodegroupName(), size);
                    meddling.autoscaled();
                });
        timeline.update();
    }

    void publishRelease() {
        String version = eks.truth().cluster(Wish.NAME).orElseThrow().version();
        String release = version + ".5-" + (20251101 + releases++);
        trace.note(() -> "AWS publishes " + release);
        eks.publishRelease("AL2023_x86_64_STANDARD", version, release);
        meddling.published(release);
    }

    void foreignUpdate() {
        Thing thing = dice.pick(Reality.of(eks).things());
        Optional<Target> target = switch (thing.kind()) {
            case "cluster" -> Optional.of(Target.ofCluster(Wish.NAME));
            case "nodegroup" -> Optional.of(Target.ofNodegroup(Wish.NAME, thing.name()));
            case "addon" -> Optional.of(Target.ofAddon(Wish.NAME, thing.name()));
            default -> Optional.empty();
        };
        target.filter(any -> thing.status().equals("ACTIVE"))
                .ifPresent(busy -> meddle(thing.resource(), () -> {
                    trace.note(
                            () -> "someone keeps " + thing.resource() + " busy with an update that changes no field");
                    eks.startForeignUpdate(busy, Duration.ofSeconds(1).plus(dice.upTo(10)));
                }));
    }

    void failSomething() {
        String group = dice.pick("a*", "b*", "*");
        int choice = dice.below(7);
        trace.note(() -> "EKS is set to fail, in way " + choice + ", for " + group);
        switch (choice) {
            case 0, 1 -> eks.blockRolls(Wish.NAME, group);
            case 2 -> eks.failRolls(Wish.NAME, group, "NodeCreationFailure", 1);
            case 3 -> eks.failNodegroupCreates(Wish.NAME, group, dice.pick("NodeCreationFailure", "IamThrottling"), 1);
            case 4 -> eks.failAddon(Wish.NAME, "*", dice.pick("AdmissionRequestDenied", "InternalFailure"), 1);
            case 5 -> eks.blockDeletion(Wish.NAME, group, "sg-0123");
            default -> eks.failUpgrades(Wish.NAME, "InsufficientFreeAddresses", 1);
        }
    }

    void consoleEdit() {
        Reality reality = Reality.of(eks);
        String resource = dice.pick(Edits.RESOURCES);
        EksClient console = eks.eks();
        if (reality.named(resource).isEmpty() && dice.chance(0.5)) {
            meddle(resource, () -> create(console, resource));
            return;
        }
        Thing thing = dice.pick(reality.things());
        meddle(thing.resource(), () -> {
            switch (dice.below(8)) {
                case 0 ->
                    console.tagResource(
                            request -> request.resourceArn(thing.arn()).tags(Map.of(Meddling.THEIR_KEY, "z")));
                case 1 ->
                    console.tagResource(
                            request -> request.resourceArn(thing.arn()).tags(Map.of("team", "z")));
                case 2 -> delete(console, thing);
                case 3 -> {
                    delete(console, thing);
                    create(console, thing.resource());
                }
                default -> change(console, thing);
            }
        });
    }

    /** Gets in first with the name that a create call is about to use. */
    void createNamesake(JsonNode request) {
        Edits.RESOURCES.stream()
                .filter(resource -> request.valueStream().anyMatch(value -> resource.endsWith("/" + value.asText())))
                .findFirst()
                .ifPresent(resource -> meddle(resource, () -> create(eks.eks(), resource)));
    }

    static void delete(EksClient console, Thing thing) {
        switch (thing.kind()) {
            case "nodegroup" ->
                console.deleteNodegroup(
                        request -> request.clusterName(Wish.NAME).nodegroupName(thing.name()));
            case "addon" ->
                console.deleteAddon(request -> request.clusterName(Wish.NAME).addonName(thing.name()));
            case "access" ->
                console.deleteAccessEntry(
                        request -> request.clusterName(Wish.NAME).principalArn(thing.name()));
            case "podidentity" ->
                console.deletePodIdentityAssociation(
                        request -> request.clusterName(Wish.NAME).associationId(Arns.lastSegment(thing.arn())));
            default -> {}
        }
    }

    void create(EksClient console, String resource) {
        String name = Wish.name(resource);
        switch (Wish.kind(resource)) {
            case "nodegroup" ->
                console.createNodegroup(request -> request.clusterName(Wish.NAME)
                        .nodegroupName(name)
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS)
                        .labels(Map.of(Meddling.THEIR_KEY, "z"))
                        .launchTemplate(template -> template.name(Edits.TEMPLATE)));
            case "addon" ->
                console.createAddon(request -> request.clusterName(Wish.NAME).addonName(name));
            case "access" ->
                console.createAccessEntry(
                        request -> request.clusterName(Wish.NAME).principalArn(name));
            case "podidentity" ->
                console.createPodIdentityAssociation(request -> request.clusterName(Wish.NAME)
                        .namespace("data")
                        .serviceAccount("loader")
                        .roleArn(dice.pick(Edits.ROLES)));
            default -> {}
        }
    }

    private void change(EksClient console, Thing thing) {
        switch (thing.kind()) {
            case "nodegroup" -> changeGroup(console, thing.name());
            case "addon" ->
                console.updateAddon(request ->
                        request.clusterName(Wish.NAME).addonName(thing.name()).configurationValues("{}"));
            case "access" ->
                console.updateAccessEntry(request -> request.clusterName(Wish.NAME)
                        .principalArn(thing.name())
                        .kubernetesGroups("nobody"));
            case "podidentity" ->
                console.updatePodIdentityAssociation(request -> request.clusterName(Wish.NAME)
                        .associationId(Arns.lastSegment(thing.arn()))
                        .roleArn(dice.pick(Edits.ROLES)));
            default ->
                console.updateClusterConfig(request -> request.name(Wish.NAME)
                        .logging(logging -> logging.clusterLogging(LogSetup.builder()
                                .typesWithStrings("audit")
                                .enabled(dice.chance(0.5))
                                .build())));
        }
    }

    private void changeGroup(EksClient console, String name) {
        if (dice.chance(0.3)) {
            console.updateNodegroupVersion(request -> request.clusterName(Wish.NAME)
                    .nodegroupName(name)
                    .launchTemplate(template -> template.name(Edits.TEMPLATE).version(dice.pick("1", "2", "3"))));
        } else if (dice.chance(0.3)) {
            console.updateNodegroupConfig(request ->
                    request.clusterName(Wish.NAME).nodegroupName(name).scalingConfig(sizes -> sizes.maxSize(8)));
        } else {
            console.updateNodegroupConfig(request -> request.clusterName(Wish.NAME)
                    .nodegroupName(name)
                    .labels(labels ->
                            labels.addOrUpdateLabels(Map.of(dice.pick(Meddling.THEIR_KEY, "tier", "team"), "z"))));
        }
    }

    void meddle(String resource, Runnable edit) {
        meddling.touched(resource);
        try {
            edit.run();
        } catch (AwsServiceException | IllegalArgumentException e) {
            trace.note(() -> "EKS refuses an edit of " + resource + ": " + e.getMessage());
        }
    }
}
