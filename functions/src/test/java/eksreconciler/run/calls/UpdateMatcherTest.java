package eksreconciler.run.calls;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Call;
import eksreconciler.run.port.Eks;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpdateMatcherTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            UpdateClusterConfig    | {'logging': {}}      | LoggingUpdate
            UpdateClusterConfig    | {'accessConfig': {}} | AccessConfigUpdate
            UpdateClusterVersion   | {}                   | VersionUpdate
            UpdateAddon            | {}                   | AddonUpdate
            UpdateNodegroupConfig  | {}                   | ConfigUpdate
            UpdateNodegroupVersion | {}                   | VersionUpdate
            """)
    void anUpdateMustBeOfTheTypeThatTheCallStarts(Call call, String request, String type) {
        assertThat(fits(call, request, type, Map.of())).isTrue();
        assertThat(fits(call, request, "EndpointAccessUpdate", Map.of())).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'scalingConfig': {'maxSize': 5}}                         | MaxSize        | 5            | true
            {'scalingConfig': {'maxSize': 5}}                         | MaxSize        | 6            | false
            {'labels': {}}                                            | DesiredSize    | 9            | false
            {'version': '1.33'}                                       | Version        | "1.33"       | true
            {}                                                        | ReleaseVersion | 1.33.0-1     | true
            {}                                                        | SomethingNew   | x            | true
            {}                                                        | LabelsToAdd    | {}           | true
            {}                                                        | LabelsToAdd    | {"team":"a"} | false
            {'labels': {'addOrUpdateLabels': {'team': 'data'}}}       | LabelsToAdd    | {"team":"data"} | true
            {'labels': {'addOrUpdateLabels': {'team': 'data'}}}       | LabelsToAdd    | {"team":"web"}  | false
            {'labels': {'addOrUpdateLabels': {'team': 'data'}}}       | LabelsToAdd    | {"tier":"data"} | false
            {'labels': {'removeLabels': ['team']}}                    | LabelsToRemove | ["team"]     | true
            """)
    void nothingInItMayContradictTheRequest(String request, String parameter, String value, boolean fits) {
        assertThat(fits(Call.UpdateNodegroupConfig, request, "ConfigUpdate", Map.of(parameter, value)))
                .isEqualTo(fits);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            # request                                                  | the update's parameters                      | fits
            {'addonVersion': 'v2'}                                     | AddonVersion=v2                              | true
            {'addonVersion': 'v2'}                                     | ServiceAccountRoleArn=r                      | false
            {'addonVersion': 'v2'}                                     | AddonVersion=v2 ServiceAccountRoleArn=r      | false
            {'addonVersion': 'v2', 'serviceAccountRoleArn': 'r'}       | ServiceAccountRoleArn=r                      | false
            {'addonVersion': 'v2', 'serviceAccountRoleArn': 'r'}       | AddonVersion=v2 ServiceAccountRoleArn=s      | false
            {'addonVersion': 'v2', 'resolveConflicts': 'NONE'}         | AddonVersion=v2                              | true
            {'addonVersion': 'v2', 'resolveConflicts': 'NONE'}         | AddonVersion=v2 ResolveConflicts=OVERWRITE   | false
            {'configurationValues': 'a: 1'}                            | ConfigurationValues={"a":1}                  | true
            {'configurationValues': 'a: 1'}                            | ConfigurationValues={"a":2}                  | false
            {'configurationValues': 'a: 1'}                            | ResolveConflicts=NONE                        | false
            {'configurationValues': '{}'}                              | ResolveConflicts=NONE                        | true
            {'podIdentityAssociations': [{'roleArn': 'r'}]}            | ResolveConflicts=NONE                        | true
            {'addonVersion': 'v2'}                                     | AddonVersion=v2 PodIdentityAssociations=[1]  | false
            {'version': '1.33'}                                        | Version=1.33 ReleaseVersion=1.33.0-1         | true
            {'version': '1.33', 'launchTemplate': {'version': '2'}}    | Version=1.33 ReleaseVersion=1.33.0-1         | false
            {'scalingConfig': {'maxSize': 5}}                          | MinSize=1                                    | false
            {'scalingConfig': {'maxSize': 5}}                          | MaxSize=5 MinSize=1                          | true
            {'updateConfig': {'maxUnavailable': 2}}                    | MaxUnavailable=3                             | false
            {'nodeRepairConfig': {'enabled': true}}                    | NodeRepairEnabled=false                      | false
            {'nodeRepairConfig': {'enabled': true}}                    | WarmPoolEnabled=true                         | false
            {'nodeRepairConfig': {'enabled': true}}                    | SomethingNew=x                               | true
            {'labels': {'removeLabels': ['a', 'b']}}                   | LabelsToRemove=["b","a"]                     | true
            {'labels': {'removeLabels': ['a', 'b']}}                   | LabelsToRemove=["a"]                         | false
            {'labels': {'removeLabels': ['a']}}                        | LabelsToRemove=[a]                           | true
            {'taints': {'removeTaints': [{'key': 'a', 'value': ''}]}}  | TaintsToRemove=[{"value":null,"key":"a"}]    | true
            {'taints': {'removeTaints': [{'key': 'a'}]}}               | TaintsToRemove=[{"key":"b"}]                 | false
            """)
    void itMustListWhatWasSent(String request, String parameters, boolean fits) {
        Map<String, String> listed = Stream.of(parameters.split(" "))
                .map(parameter -> parameter.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

        assertThat(fits(Call.UpdateAddon, request, "AddonUpdate", listed)).isEqualTo(fits);
    }

    private static boolean fits(Call call, String request, String type, Map<String, String> parameters) {
        return UpdateMatcher.fits(
                new Eks.Update("id", type, "InProgress", parameters, List.of()),
                StagedEks.intent(Action.UPDATE, call, request));
    }
}
