"""The AWS CLI in .local/tools/localstack/bin, made to honour AWS_ENDPOINT_URL for every service."""

import os
import sys

from awscli.clidriver import CLIDriver, create_clidriver
from awscli.customizations.overridesslcommonname import SSL_COMMON_NAMES


def driver() -> CLIDriver:
    if os.environ.get("AWS_ENDPOINT_URL"):
        # Version 1 sends SQS, EMR and Health to fixed hosts at AWS unless it is given --endpoint-url.
        SSL_COMMON_NAMES.clear()
        # Some operations put a prefix such as "sync-" before the host, which 127.0.0.1 cannot take.
        os.environ.setdefault("AWS_DISABLE_HOST_PREFIX_INJECTION", "true")
    return create_clidriver()


if __name__ == "__main__":
    sys.exit(driver().main())
