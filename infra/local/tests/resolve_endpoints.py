"""Prints the URL that each AWS CLI command among the arguments would call, and sends nothing."""

import sys

from eksr_local import aws


class Resolved(BaseException):
    pass


def stop(request, **_):
    raise Resolved(request.url)


def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise Resolved(f"network: {arguments}")


sys.addaudithook(refuse_network)
for command in sys.argv[1:]:
    driver = aws.driver()
    driver.session.register("before-send", stop)
    try:
        print(f"exit code {driver.main(command.split())}")
    except Resolved as url:
        print(url)
