# Debian 13 has Mesa 25.0, which knows AMD's RDNA 4 and Intel's Battlemage.
ARG BASE=debian:13-slim

FROM ${BASE} AS build
WORKDIR /src
COPY . .
# Warnings are for the tests to fail on. A new one in a base's headers must not stop this build.
RUN CFLAGS=-w ./run package

FROM ${BASE}
COPY --from=build /src/build/skerry_*.deb /tmp/
# Mesa has the AMD, Intel and software drivers. NVIDIA's is mounted by its container toolkit, and
# does not load without libxext6 and libegl1.
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        /tmp/skerry_*.deb mesa-vulkan-drivers libxext6 libegl1 passwd \
    && rm -rf /tmp/skerry_*.deb /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
    && useradd --uid 10001 --user-group --create-home --shell /usr/sbin/nologin skerry

# With plain --gpus all, the toolkit may mount NVIDIA's libraries without the two files that name
# them. Where it does mount those, they cover these.
COPY server/container/nvidia_icd.json /etc/vulkan/icd.d/
COPY server/container/10_nvidia.json /usr/share/glvnd/egl_vendor.d/

# The toolkit mounts the Vulkan driver only for "graphics". With SKERRY_DEVICE=gpu, a mistake in
# the GPU set-up stops the container instead of leaving it to run on the CPU. The delay gives a
# balancer time to stop sending work, and ends within the 10 s that `docker stop` allows.
ENV NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility \
    SKERRY_DEVICE=gpu \
    SKERRY_DRAIN_DELAY=5 \
    SKERRY_LISTEN=0.0.0.0:8080
USER 10001:10001
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["skerry", "health"]
ENTRYPOINT ["skerry"]
