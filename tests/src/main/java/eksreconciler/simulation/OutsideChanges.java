package eksreconciler.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.simulation.oracle.ClusterSnapshot;
import eksreconciler.simulation.oracle.DesiredState;
import eksreconciler.simulation.oracle.OutsideActivity;
import eksreconciler.simulation.oracle.ResourceSnapshot;
import eksreconciler.simulation.oracle.Timeline;
import eksreconciler.simulation.oracle.Trace;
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
final class OutsideChanges {
    private final Simulator eks;
    private final SeededRandom dice;
    private final Trace trace;
    private final OutsideActivity outsideActivity;
    private final Timeline timeline;
    private int releases;

    OutsideChanges(Simulator eks, SeededRandom dice, Trace trace, OutsideActivity outsideActivity, Timeline timeline) {
        this.timeline = timeline;
        this.eks = eks;
        this.dice = dice;
        this.trace = trace;
        this.outsideActivity = outsideActivity;
    }

    void autoscale() {
        eks.truth().nodegroups(DesiredState.NAME).stream()
                .filter(group -> group.statusAsString().equals("ACTIVE") && dice.chance(0.7))
                .forEach(group -> {
                    int size = Math.max(
                            group.scalingConfig().minSize(),
                            1 + dice.below(group.scalingConfig().maxSize()));
                    trace.note(() -> "the autoscaler takes " + group.nodegroupName() + " to " + size);
                    eks.autoscale(DesiredState.NAME, group.nodegroupName(), size);
                    outsideActivity.autoscaled();
                });
        timeline.update();
    }

    void publishRelease() {
        String version = eks.truth().cluster(DesiredState.NAME).orElseThrow().version();
        String release = version + ".5-" + (20251101 + releases++);
        trace.note(() -> "AWS publishes " + release);
        eks.publishRelease("AL2023_x86_64_STANDARD", version, release);
        outsideActivity.published(release);
    }

    void foreignUpdate() {
        ResourceSnapshot thing = dice.pick(ClusterSnapshot.of(eks).things());
        Optional<Target> target = switch (thing.kind()) {
            case "cluster" -> Optional.of(Target.ofCluster(DesiredState.NAME));
            case "nodegroup" -> Optional.of(Target.ofNodegroup(DesiredState.NAME, thing.name()));
            case "addon" -> Optional.of(Target.ofAddon(DesiredState.NAME, thing.name()));
            default -> Optional.empty();
        };
        target.filter(any -> thing.status().equals("ACTIVE"))
                .ifPresent(busy -> changeByHand(thing.resource(), () -> {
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
            case 0, 1 -> eks.blockRolls(DesiredState.NAME, group);
            case 2 -> eks.failRolls(DesiredState.NAME, group, "NodeCreationFailure", 1);
            case 3 ->
                eks.failNodegroupCreates(
                        DesiredState.NAME, group, dice.pick("NodeCreationFailure", "IamThrottling"), 1);
            case 4 -> eks.failAddon(DesiredState.NAME, "*", dice.pick("AdmissionRequestDenied", "InternalFailure"), 1);
            case 5 -> eks.blockDeletion(DesiredState.NAME, group, "sg-0123");
            default -> eks.failUpgrades(DesiredState.NAME, "InsufficientFreeAddresses", 1);
        }
    }

    void consoleEdit() {
        ClusterSnapshot snapshot = ClusterSnapshot.of(eks);
        String resource = dice.pick(Edits.RESOURCES);
        EksClient console = eks.eks();
        if (snapshot.named(resource).isEmpty() && dice.chance(0.5)) {
            changeByHand(resource, () -> create(console, resource));
            return;
        }
        ResourceSnapshot thing = dice.pick(snapshot.things());
        changeByHand(thing.resource(), () -> {
            switch (dice.below(8)) {
                case 0 ->
                    console.tagResource(
                            request -> request.resourceArn(thing.arn()).tags(Map.of(OutsideActivity.THEIR_KEY, "z")));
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
    void createWithSameName(JsonNode request) {
        Edits.RESOURCES.stream()
                .filter(resource -> request.valueStream().anyMatch(value -> resource.endsWith("/" + value.asText())))
                .findFirst()
                .ifPresent(resource -> changeByHand(resource, () -> create(eks.eks(), resource)));
    }

    static void delete(EksClient console, ResourceSnapshot thing) {
        switch (thing.kind()) {
            case "nodegroup" ->
                console.deleteNodegroup(
                        request -> request.clusterName(DesiredState.NAME).nodegroupName(thing.name()));
            case "addon" ->
                console.deleteAddon(
                        request -> request.clusterName(DesiredState.NAME).addonName(thing.name()));
            case "access" ->
                console.deleteAccessEntry(
                        request -> request.clusterName(DesiredState.NAME).principalArn(thing.name()));
            case "podidentity" ->
                console.deletePodIdentityAssociation(
                        request -> request.clusterName(DesiredState.NAME).associationId(Arns.lastSegment(thing.arn())));
            default -> {}
        }
    }

    void create(EksClient console, String resource) {
        String name = DesiredState.name(resource);
        switch (DesiredState.kind(resource)) {
            case "nodegroup" ->
                console.createNodegroup(request -> request.clusterName(DesiredState.NAME)
                        .nodegroupName(name)
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS)
                        .labels(Map.of(OutsideActivity.THEIR_KEY, "z"))
                        .launchTemplate(template -> template.name(Edits.TEMPLATE)));
            case "addon" ->
                console.createAddon(
                        request -> request.clusterName(DesiredState.NAME).addonName(name));
            case "access" ->
                console.createAccessEntry(
                        request -> request.clusterName(DesiredState.NAME).principalArn(name));
            case "podidentity" ->
                console.createPodIdentityAssociation(request -> request.clusterName(DesiredState.NAME)
                        .namespace("data")
                        .serviceAccount("loader")
                        .roleArn(dice.pick(Edits.ROLES)));
            default -> {}
        }
    }

    private void change(EksClient console, ResourceSnapshot thing) {
        switch (thing.kind()) {
            case "nodegroup" -> changeGroup(console, thing.name());
            case "addon" ->
                console.updateAddon(request -> request.clusterName(DesiredState.NAME)
                        .addonName(thing.name())
                        .configurationValues("{}"));
            case "access" ->
                console.updateAccessEntry(request -> request.clusterName(DesiredState.NAME)
                        .principalArn(thing.name())
                        .kubernetesGroups("nobody"));
            case "podidentity" ->
                console.updatePodIdentityAssociation(request -> request.clusterName(DesiredState.NAME)
                        .associationId(Arns.lastSegment(thing.arn()))
                        .roleArn(dice.pick(Edits.ROLES)));
            default ->
                console.updateClusterConfig(request -> request.name(DesiredState.NAME)
                        .logging(logging -> logging.clusterLogging(LogSetup.builder()
                                .typesWithStrings("audit")
                                .enabled(dice.chance(0.5))
                                .build())));
        }
    }

    private void changeGroup(EksClient console, String name) {
        if (dice.chance(0.3)) {
            console.updateNodegroupVersion(request -> request.clusterName(DesiredState.NAME)
                    .nodegroupName(name)
                    .launchTemplate(template -> template.name(Edits.TEMPLATE).version(dice.pick("1", "2", "3"))));
        } else if (dice.chance(0.3)) {
            console.updateNodegroupConfig(request -> request.clusterName(DesiredState.NAME)
                    .nodegroupName(name)
                    .scalingConfig(sizes -> sizes.maxSize(8)));
        } else {
            console.updateNodegroupConfig(request -> request.clusterName(DesiredState.NAME)
                    .nodegroupName(name)
                    .labels(labels -> labels.addOrUpdateLabels(
                            Map.of(dice.pick(OutsideActivity.THEIR_KEY, "tier", "team"), "z"))));
        }
    }

    void changeByHand(String resource, Runnable edit) {
        outsideActivity.touched(resource);
        try {
            edit.run();
        } catch (AwsServiceException | IllegalArgumentException e) {
            trace.note(() -> "EKS refuses an edit of " + resource + ": " + e.getMessage());
        }
    }
}
