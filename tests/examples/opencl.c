// Meadow's rules, compiled as OpenCL C, give the history that they give as C.
//
// PoCL runs kernels inside this process, so a kernel can follow the engine's pointers as they are.
// That tests the text of the rules and their arithmetic. It is no way to drive a GPU.
#include "worlds.h"

#include <evosim/rules/frame.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel; // NULL to stay on the processor
static size_t launches;
static int column_count;
static evoi_declarations on_host;

static void run_phase(const evoi_frame *frame, uint32_t begin, uint32_t end)
{
    uint32_t phase = frame->phase;
    if (!kernel || phase == EVOI_DO_PLAN || phase == EVOI_DO_CONFINE
        || phase == EVOI_DO_CONFINE_CELLS) {
        on_host.run(frame, begin, end);
        return;
    }
    for (int column = 0; frame->columns && column < column_count; column++) // it may use any
        frame->lend(frame, column >= EVOI_FATE ? EVOI_TO : EVOI_FROM, column);
    size_t first = begin / EVOI_CHUNK, chunks = (end - begin + EVOI_CHUNK - 1) / EVOI_CHUNK;
    cl_mem copy = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof *frame, (void *)frame, NULL);
    bool failed =
        clSetKernelArg(kernel, 0, sizeof copy, &copy) || clSetKernelArg(kernel, 1, sizeof end, &end)
        || clEnqueueNDRangeKernel(queue, kernel, 1, &first, &chunks, &(size_t){1}, 0, NULL, NULL)
        || clFinish(queue) || clReleaseMemObject(copy);
    assert_quietly(!failed, "phase %u did not run", phase);
    launches++;
}

static evo_status add_diverted(evo_registry *registry, const evoi_declarations *declarations,
                               evo_error *problem)
{
    evoi_declarations diverted = on_host = *declarations;
    diverted.run = run_phase;
    return evo_registry_add_rules(registry, &diverted, problem);
}

#define evo_registry_add_rules add_diverted
#define EVO_ENTRY add_meadow
#include "../../examples/worlds/meadow.c" // NOLINT(bugprone-suspicious-include)

static cl_device_id open_pocl(void)
{
    setenv("POCL_CACHE_DIR", "cache", 1);
    setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
    cl_platform_id platform;
    cl_device_id device;
    ck_assert_msg(!clGetPlatformIDs(1, &platform, NULL), "PoCL is not installed");
    ck_assert(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    return device;
}

static void compile(cl_device_id device, const char *preface)
{
    const char *texts[] = {preface, read_file(source_path("examples/worlds/meadow.c"))};
    cl_program program = clCreateProgramWithSource(context, 2, texts, NULL, NULL);
    const char *options = formatted("-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -I %s",
                                    source_path("include"));
    static char complaints[1 << 16];
    cl_int failed = clBuildProgram(program, 1, &device, options, NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof complaints, complaints,
                          NULL);
    ck_assert_msg(!failed, "%.2000s", complaints);
    kernel = clCreateKernel(program, "evo_phase", NULL);
    ck_assert_ptr_nonnull(kernel);
}

static uint64_t hash_of_a_run(void)
{
    evo_world *meadow = run_world("meadow", "threads=1", 1, 300);
    ck_assert(statistic_of(meadow, "deaths_eaten") > 0 && statistic_of(meadow, "births_total") > 0);
    uint64_t hash = evo_world_hash(meadow);
    evo_world_destroy(meadow);
    return hash;
}

START_TEST(opencl_reaches_the_processors_hash_unless_it_may_contract)
{
    column_count = EVOI_MEMORY_COLUMN;
    assert_ok(add_meadow(built_ins(), &error));
    uint64_t expected = hash_of_a_run();
    cl_device_id device = open_pocl();
    compile(device, "");
    ck_assert_uint_eq(hash_of_a_run(), expected);
    ck_assert_uint_ge(launches, 4 * 300);

    compile(device, "#include <evosim/rules/portable.h>\n#pragma OPENCL FP_CONTRACT ON\n");
    ck_assert_uint_ne(hash_of_a_run(), expected);
}
END_TEST

TESTS(opencl_reaches_the_processors_hash_unless_it_may_contract)
