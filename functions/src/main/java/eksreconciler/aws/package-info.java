/** The ports, implemented with the AWS SDK. It may use {@code run}, {@code plan} and {@code spec}. */
package eksreconciler.aws;
