// Each test lays out the files of a machine in its own folder.
#include "support.h"

#include "base/system.h"

#include <math.h>
#include <stdlib.h>

START_TEST(batch_job_is_bound_by_the_least_limit_above_its_own_group)
{
    ck_assert(system("mkdir -p proc/self sys/fs/cgroup/slurm/job_7/step_0 sys/fs/cgroup/other")
              == 0);
    write_file("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    ck_assert(isinf(evoi_cgroup_memory(".")) && isinf(evoi_cgroup_cores(".")));
    write_file("sys/fs/cgroup/other/memory.max", "1000\n");
    write_file("sys/fs/cgroup/slurm/memory.max", "9000000000\n");
    write_file("sys/fs/cgroup/slurm/job_7/memory.max", "4000000000\n");
    write_file("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
    write_file("sys/fs/cgroup/slurm/job_7/cpu.max", "125000 50000\n");
    write_file("sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000\n");
    ck_assert(evoi_cgroup_memory(".") == 4e9 && evoi_cgroup_cores(".") == 2.5);
}
END_TEST

// Such a container sees its own group as the root, under the name that the host gives it.
START_TEST(container_is_bound_under_version_one)
{
    ck_assert(system("mkdir -p proc/self sys/fs/cgroup/memory sys/fs/cgroup/cpu/job") == 0);
    write_file("proc/self/cgroup", "5:cpuset:/\n4:memory:/docker/abc\n3:cpuacct,cpu:/job\n0::/\n");
    write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    write_file("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "50000\n");
    write_file("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
    ck_assert(evoi_cgroup_memory(".") == 536870912 && evoi_cgroup_cores(".") == 0.5);
}
END_TEST

TESTS(batch_job_is_bound_by_the_least_limit_above_its_own_group,
      container_is_bound_under_version_one)
