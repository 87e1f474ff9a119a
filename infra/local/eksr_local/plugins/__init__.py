"""Code that runs inside LocalStack's process. eksr_local.dist-info registers it."""
