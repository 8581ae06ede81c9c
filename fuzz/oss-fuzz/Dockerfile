# The build context is the root of the source tree.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
    pkg-config libgmp-dev libjansson-dev libxxhash-dev libz3-dev zip
COPY . $SRC/verify-pass
COPY fuzz/oss-fuzz/build.sh $SRC/build.sh
WORKDIR $SRC/verify-pass
