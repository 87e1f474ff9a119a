package eksreconciler.spec.read;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.spec.Finding;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.Spec;

/** Specs that several tests start from. */
public final class Samples {
    public static final String FULL = """
            cluster: prod
            version: "1.30"
            authenticationMode: API
            logging: [api, controllerManager]
            accessEntries:
              - principalArn: arn:aws:iam::111122223333:role/admin
                kubernetesGroups: [ops]
                accessPolicies:
                  - policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy
                    accessScope: {type: cluster}
            podIdentityAssociations:
              - {namespace: data, serviceAccount: loader, roleArn: "arn:aws:iam::111122223333:role/loader"}
            nodegroupDefaults:
              nodeRole: arn:aws:iam::111122223333:role/nodes
              subnets: [subnet-0a1b2c3d, subnet-0e4f5a6b]
              labels:
                tier: "1.10"
            nodegroups:
              - name: canary
                instanceTypes: [m6i.large]
                amiType: AL2023_x86_64_STANDARD
                releaseVersion: latest
              - name: workers
                launchTemplate:
                  name: workers
                  version: $Latest
                scalingConfig: {minSize: 2, maxSize: 20, desiredSize: 3}
                labels:
                  example.com/gpu: "true"
                taints:
                  - {key: batch, effect: NO_SCHEDULE}
                rollAfter: [canary]
            addons:
              - name: vpc-cni
                version: default
                serviceAccountRoleArn: null
                configurationValues: |
                  env:
                    WARM_IP_TARGET: "5"
                  replicas: 2
              - name: coredns
            policy:
              autoPatch: true
              rollWindow: {days: [Sat], start: "02:00", hours: 4, timezone: Europe/Berlin}
            approve: ["replace:nodegroup/workers@3f9a1c"]
            """;

    private Samples() {}

    public static Spec spec(String text) {
        ParsedSpec parsed = SpecReader.read(text);
        assertThat(parsed.findings()).filteredOn(Finding::blocks).isEmpty();
        return parsed.spec().orElseThrow();
    }

    /** Asserts that there is exactly one finding, whose message or fix holds the words. */
    public static Finding only(ParsedSpec parsed, String code, String words) {
        assertThat(parsed.findings()).singleElement().extracting(Finding::code).isEqualTo(code);
        Finding finding = parsed.findings().get(0);
        assertThat(finding.message() + " " + finding.fix()).contains(words);
        return finding;
    }
}
