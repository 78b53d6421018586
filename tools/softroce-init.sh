# shellcheck shell=dash
# Process 1 of tools/softroce's guest, run by BusyBox's shell. If it exits, the kernel panics and QEMU ends.
# On the control port it says "ready", reads "start" and then names of signals, and says the exit status.
# shellcheck disable=SC2154  # job.sh sets the variables.
set -eu

/busybox mkdir -p /bin /dev /proc /sys /host
/busybox mount -t proc proc /proc
/busybox --install -s /bin
export PATH=/bin
umask 022
mount -t devtmpfs dev /dev
mount -t sysfs sys /sys
# shellcheck disable=SC1091  # tools/softroce writes it.
. /job.sh

fail() {
  echo "softroce-init: $*" >&2
  # A panic's backtrace would push the message out of the console's tail.
  poweroff -f
}
trap 'fail "a step failed"' EXIT

mount_9p() { mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$3" "$1" "$2"; }

mount_tmpfs() { mkdir -p "$1" && mount -t tmpfs -o "mode=$2" tmpfs "$1"; }

mount_own() {
  mount --bind /proc /host/proc
  mount --bind /sys /host/sys
  mount --bind /dev /host/dev
  mkdir /dev/pts
  mount -t devpts -o ptmxmode=666 devpts /host/dev/pts
  ln -s /proc/self/fd /dev/fd
  ln -s fd/0 /dev/stdin
  ln -s fd/1 /dev/stdout
  ln -s fd/2 /dev/stderr
  mount_tmpfs /host/dev/shm 1777
  mount_tmpfs /host/run 755
  mkdir -m 1777 /host/run/tmp
  # The caller's XDG_RUNTIME_DIR names this, and UCX looks for it.
  mkdir -p "/host/run/user/$uid"
  chown "$uid" "/host/run/user/$uid"
}

# Writable folders are cached only for mmap, so that each side sees the other's changes at once.
mount_host() {
  local index=0 dir
  if [ "$1" = / ]; then
    mount_9p share0 /host cache=mmap
    index=1
    shift
  else
    mount_9p root /host ro,cache=loose
  fi
  mount_own
  for dir; do
    mkdir -p "/host$dir"
    mount_9p "share$index" "/host$dir" cache=mmap
    index=$((index + 1))
  done
}

set_up_network() {
  local address=192.0.2.1
  hostname "$host_name"
  printf '127.0.0.1 localhost\n::1 localhost\n%s %s\n' $address "$host_name" >/hosts
  chmod 644 /hosts
  [ ! -e "/host$hosts_file" ] || mount --bind /hosts "/host$hosts_file"
  ip link set lo up
  ip link add d0 type dummy
  ip address add $address/24 dev d0
  ip link set d0 mtu 9000 up
  chroot /host "$rdma" link add rxe0 type rxe netdev d0
  chmod 755 /dev/infiniband
  chmod 666 /dev/infiniband/*
}

# relay NAME: copies a stream to the host in counted pieces; a count of 0 ends it.
relay() {
  local size=1
  while [ "$size" != 0 ]; do
    dd bs=65536 count=1 of="/$1.piece" 2>/dev/null
    size=$(stat -c %s "/$1.piece")
    echo "$size"
    cat "/$1.piece"
  done
}

start_command() {
  if $one_stream; then exec 2>&1; fi
  umask "$caller_umask"
  exec setsid chroot /host "$@"
}

while read -r module; do
  insmod "/$module.ko"
done </modules
with_shares mount_host
set_up_network
ulimit -l unlimited
ulimit -n 65536

# The ports appear some time after their driver.
for _ in $(seq 100); do
  set -- /dev/vport*p[123]
  [ $# != 3 ] || break
  sleep 0.1
done
exec 3<>"$1"
# The command may open its streams again as /dev/stdout and /dev/stderr.
mkfifo -m 666 /out /err
relay out </out >"$2" &
relays=$!
relay err </err >"$3" &
relays="$relays $!"

echo ready >&3
read -r _ <&3
with_command start_command </dev/null >/out 2>/err 3>&- &
command=$!
# Like a terminal's, signals go to the whole process group, once there is one.
while read -r signal; do
  kill -s "$signal" -$command || kill -s "$signal" $command || true
done <&3 2>/dev/null &
status=0
wait $command || status=$?

# What the command left running would hold its streams open, and could write after the sync.
for process in /proc/[0-9]*; do
  [ "$process/root" -ef / ] || kill -s KILL "${process#/proc/}" 2>/dev/null || true
done
# shellcheck disable=SC2086  # It is a list.
wait $relays
sync
echo $status >&3
# The host ends the guest when it has read everything.
while :; do sleep 60; done
