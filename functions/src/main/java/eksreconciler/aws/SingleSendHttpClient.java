package eksreconciler.aws;

import java.io.InputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Keeps HttpURLConnection from sending a write twice. When a connection closes unanswered, it silently resends any request whose body it did not stream, and the answer to the second would hide that the first had arrived. So a write that has no body, such as DeleteNodegroup, is given an empty one to stream. */
record SingleSendHttpClient(SdkHttpClient http) implements SdkHttpClient {
    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        if (request.httpRequest().method() == SdkHttpMethod.GET
                || request.contentStreamProvider().isPresent()) {
            return http.prepareRequest(request);
        }
        return http.prepareRequest(HttpExecuteRequest.builder()
                .request(request.httpRequest().copy(copy -> copy.putHeader("Content-Length", "0")))
                .contentStreamProvider(InputStream::nullInputStream)
                .metricCollector(request.metricCollector().orElse(null))
                .build());
    }

    @Override
    public String clientName() {
        return http.clientName();
    }

    @Override
    public void close() {
        http.close();
    }
}
