"""Starts LocalStack on loopback alone."""

from functools import partial

from localstack.runtime.main import main
from twisted.internet import endpoints

if __name__ == "__main__":
    # LocalStack drops the host of GATEWAY_LISTEN and binds every interface. It runs any jar that it is sent, with no
    # authentication, so it must not be reachable from the network.
    endpoints.TCP4ServerEndpoint = partial(endpoints.TCP4ServerEndpoint, interface="127.0.0.1")
    main()
