#!/bin/sh
set -eu
echo "Hello, $JOB_NAME. This was due at $DULY_SCHEDULED."
