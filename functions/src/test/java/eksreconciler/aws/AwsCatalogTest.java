package eksreconciler.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Lookup;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** EC2 gives nearly every error the status 400, so only the code tells them apart. */
class AwsCatalogTest {
    @Test
    void anUnknownOrMalformedIdNamesNothing() {
        assertThat(subnetAfter("InvalidSubnetID.NotFound").missing()).isTrue();
        assertThat(subnetAfter("InvalidSubnetID.Malformed").missing()).isTrue();
    }

    @Test
    void aDenialIsNoProofOfAbsence() {
        assertThat(subnetAfter("UnauthorizedOperation").denial()).isPresent();
    }

    @Test
    void anyOtherErrorIsNoAnswerAtAll() {
        for (String code : List.of("ExpiredToken", "RequestExpired", "RequestLimitExceeded")) {
            assertThatThrownBy(() -> subnetAfter(code))
                    .isInstanceOf(AwsServiceException.class)
                    .hasMessageContaining(code);
        }
    }

    private static Lookup<Catalog.Subnet> subnetAfter(String code) {
        return new AwsCatalog(failing(code), failing(code), failing(code), failing(code)).subnet("subnet-0a1b2c3d");
    }

    private static <T> Supplier<T> failing(String code) {
        return () -> {
            throw AwsServiceException.builder()
                    .statusCode(400)
                    .awsErrorDetails(AwsErrorDetails.builder()
                            .errorCode(code)
                            .errorMessage(code)
                            .build())
                    .build();
        };
    }
}
