package eksreconciler.run.operation;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Call;
import eksreconciler.run.port.Eks;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvidenceTest {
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
            {'scalingConfig': {'maxSize': 5}}                         | MinSize        | 1            | true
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

    private static boolean fits(Call call, String request, String type, Map<String, String> parameters) {
        return Evidence.fits(
                new Eks.Update("id", type, "InProgress", parameters, List.of()),
                Staged.intent(Action.UPDATE, call, request));
    }
}
