package eksreconciler.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Ec2Exception;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateVersion;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.ListNodegroupsResponse;
import software.amazon.awssdk.services.eks.model.ResourceNotFoundException;
import software.amazon.awssdk.services.eks.model.ThrottlingException;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdateStatus;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;

class CallSimulationTest extends SimulatorFixture {
    private final UpdateNodegroupVersionRequest roll = UpdateNodegroupVersionRequest.builder()
            .clusterName("prod")
            .nodegroupName("a")
            .releaseVersion("1.32.3-20250501")
            .clientRequestToken(TOKEN)
            .build();

    @Test
    void lostReplyLandsAndItsTokenReplaysTheFailedUpdate() {
        seedGroup("a");
        List<Integer> runningAtLanding = new ArrayList<>();
        simulator.onMutation(
                call -> runningAtLanding.add(simulator.runningUpdates("prod").size()));
        simulator.blockRolls("prod", "a");
        simulator.disturb(Disturbance.LOST_REPLY, "Update*", 1);
        assertThatThrownBy(() -> eks.updateNodegroupVersion(roll)).hasCauseInstanceOf(IOException.class);
        settle();
        assertThat(eks.updateNodegroupVersion(roll).update().status()).isEqualTo(UpdateStatus.FAILED);
        assertThat(simulator.journal())
                .filteredOn(Call::mutation)
                .extracting(Call::replay)
                .containsExactly(false, true);
        assertThat(runningAtLanding).containsExactly(1);

        simulator.setQuirks(Set.of(Quirk.TOKENS_IGNORED));
        assertThat(eks.updateNodegroupVersion(roll).update().status()).isEqualTo(UpdateStatus.IN_PROGRESS);
    }

    @Test
    void throttledCallDoesNotLand() {
        simulator.limitRate(1);
        eks.createNodegroup(group("a").build());
        assertRefused(
                ThrottlingException.class,
                "Rate exceeded",
                () -> eks.createNodegroup(group("b").build()));
        assertThat(truth.nodegroups("prod")).hasSize(1);
        pass(Duration.ofSeconds(1));
        eks.createNodegroup(group("b").build());
        assertThat(simulator.writes()).hasSize(2);
    }

    @Test
    void heldReplyWaitsAfterLanding() {
        List<Integer> groupsWhileHeld = new ArrayList<>();
        simulator.onHeldReply(
                duration -> groupsWhileHeld.add(truth.nodegroups("prod").size()));
        simulator.holdReplies("CreateNodegroup", Duration.ofHours(1), 1);
        eks.createNodegroup(group("a").build());
        eks.createNodegroup(group("b").build());
        assertThat(groupsWhileHeld).containsExactly(1);
    }

    @Test
    void readsAreStaleOnlyWithinTheLag() {
        simulator.setReadLag(Duration.ofSeconds(5));
        eks.createNodegroup(group("a").build());
        assertThat(listedSizes()).containsExactlyInAnyOrder(0, 1);
        pass(Duration.ofSeconds(5));
        assertThat(listedSizes()).containsExactly(1);
    }

    @Test
    void pagesCoverEverythingOnce() {
        List.of("a", "b", "c", "d", "e").forEach(this::seedGroup);
        simulator.setPageSize(2);
        assertThat(eks.listNodegroupsPaginator(request -> request.clusterName("prod")).stream()
                        .map(ListNodegroupsResponse::nodegroups))
                .containsExactly(List.of("a", "b"), List.of("c", "d"), List.of("e"));
    }

    @Test
    void sameSeedGivesTheSameIds() {
        Simulator duplicate = new Simulator(() -> now, 1);
        duplicate.seedCluster("prod", "1.32", AuthenticationMode.CONFIG_MAP);
        duplicate.onEvent(event -> {});
        assertThat(duplicate.eks().createNodegroup(group("a").build()))
                .isEqualTo(eks.createNodegroup(group("a").build()));
    }

    @Test
    void cloudTrailNamesTheRoleAndTheRefusal() {
        List<Event> events = new ArrayList<>();
        simulator.onEvent(events::add);
        EksClient asRole = simulator.eks("arn:aws:sts::000000000000:assumed-role/oncall/kim");
        assertRefused(ResourceNotFoundException.class, "No node group", () -> asRole.updateNodegroupVersion(roll));
        assertThat(asRole.listClusters().clusters()).containsExactly("prod");
        assertThat(events).hasSize(1);
        assertThat(Stream.of("/userIdentity/sessionContext/sessionIssuer/arn", "/requestParameters/name", "/errorCode")
                        .map(path -> events.get(0).detail().at(path).asText()))
                .containsExactly(Arns.role("oncall"), "prod", "ResourceNotFoundException");
    }

    @Test
    void accountViewsAnswerAndAreJournalled() {
        simulator.account().addTemplateVersion("t", null, "m6i.large");
        simulator.account().addTemplateVersion("t", null, "m7i.large");
        Ec2Client ec2 = simulator.ec2(Arns.DEFAULT_CALLER);
        assertThat(ec2.describeLaunchTemplateVersions(
                                request -> request.launchTemplateName("t").versions("$Latest", "$Default"))
                        .launchTemplateVersions())
                .extracting(LaunchTemplateVersion::versionNumber)
                .containsExactly(2L, 1L);
        assertRefused(
                Ec2Exception.class,
                "does not exist",
                () -> ec2.describeSubnets(request -> request.subnetIds("subnet-1")));
        assertRefused(
                NoSuchEntityException.class,
                "cannot be found",
                () -> simulator.iam(Arns.DEFAULT_CALLER).getRole(request -> request.roleName("x")));
        simulator.denyAccess("ec2", true);
        assertRefused(Ec2Exception.class, "not authorized", ec2::describeSubnets);
        assertThat(simulator.journal()).extracting(Call::service).containsExactly("ec2", "ec2", "iam", "ec2");
    }

    private Set<Integer> listedSizes() {
        return Stream.generate(() -> eks.listNodegroups(request -> request.clusterName("prod"))
                        .nodegroups()
                        .size())
                .limit(50)
                .collect(Collectors.toSet());
    }
}
