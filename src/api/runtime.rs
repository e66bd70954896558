//! The table's entries for the HIP runtime, its kernel launcher and its run-time compiler.

use super::call::{Created, Object, Pointer};
use super::function::{Api, Function};
use super::param::{CREATED, Choices, Element, Kind, Member, Param, choices};
use super::table::functions;

/// The direction of a copy: `hipMemcpyKind`.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum CopyKind {
    ToDevice = 1,
    ToHost = 2,
    OnDevice = 3,
}

/// The set of threads that a graph capture restricts: `hipStreamCaptureMode`.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum CaptureMode {
    Global,
    ThreadLocal,
}

/// The members of `hipDeviceAttribute_t` that this program queries.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum DeviceAttribute {
    CapabilityMajor = 23,
    CapabilityMinor = 61,
}

choices!(CaptureMode, CopyKind, DeviceAttribute);

pub const STREAM_NON_BLOCKING: usize = 1;
/// The flag for an event that only orders streams, which is cheaper than one that records a time.
pub const EVENT_DISABLE_TIMING: usize = 2;
/// The flag for managed memory that any stream may access.
pub const MEM_ATTACH_GLOBAL: usize = 1;
/// The offset of `gcnArchName` in the structure that `hipGetDeviceProperties` fills.
pub const ARCHITECTURE_OFFSET: usize = 396;
/// The offset of `gcnArchName` in the structure that `hipGetDevicePropertiesR0600` fills.
pub const ARCHITECTURE_OFFSET_R0600: usize = 1160;

const COPY_KINDS: Choices = Choices::new(
    ["hipMemcpyKind", "hipMemcpy"],
    ["cudaMemcpyKind", "cudaMemcpy"],
    &[
        Member::same("HostToDevice", 1),
        Member::same("DeviceToHost", 2),
        Member::same("DeviceToDevice", 3),
    ],
);
const CAPTURE_MODES: Choices = Choices::new(
    ["hipStreamCaptureMode", "hipStreamCaptureMode"],
    ["cudaStreamCaptureMode", "cudaStreamCaptureMode"],
    &[
        Member::same("Global", CaptureMode::Global as i32),
        Member::same("ThreadLocal", CaptureMode::ThreadLocal as i32),
    ],
);
const ATTRIBUTES: Choices = Choices::new(
    ["hipDeviceAttribute_t", "hipDeviceAttributeComputeCapability"],
    ["cudaDeviceAttr", "cudaDevAttrComputeCapability"],
    &[
        Member::differing(
            DeviceAttribute::CapabilityMajor as u8,
            ("Major", DeviceAttribute::CapabilityMajor as i32),
            ("Major", 75),
        ),
        Member::differing(
            DeviceAttribute::CapabilityMinor as u8,
            ("Minor", DeviceAttribute::CapabilityMinor as i32),
            ("Minor", 76),
        ),
    ],
);

pub const INT_RESULT: Param = Param::pointer("result", Element::Int);
pub const DEVICE: Param = Param::int("device");
pub const PROPERTIES: Param = Param::pointer("properties", Element::Named("hipDeviceProp_t"));
pub const ATTRIBUTE: Param = Param::choice("attribute", &ATTRIBUTES);
pub const FREE: Param = Param::pointer("free", Element::Usize);
pub const TOTAL: Param = Param::pointer("total", Element::Usize);
const ALLOCATED: Param = CREATED.of_kind(Kind::Pointer(Element::Named("void*")));
pub const TARGET: Param = Param::pointer("target", Element::Void);
pub const SOURCE: Param = Param::pointer("source", Element::Void);
pub const BYTES: Param = Param::new("bytes", Kind::Usize);
pub const BYTE: Param = Param::int("byte");
pub const COPY_KIND: Param = Param::choice("kind", &COPY_KINDS);
pub const STREAM: Param = Param::object("stream", "hipStream_t").unchecked();
pub const FLAGS: Param = Param::new("flags", Kind::Unsigned);
pub const CAPTURE_MODE: Param = Param::choice("mode", &CAPTURE_MODES);
pub const GRAPH: Param = Param::object("graph", "hipGraph_t");
pub const GRAPH_FLAGS: Param = FLAGS.of_kind(Kind::Usize);
pub const EXECUTABLE: Param = Param::object("executable", "hipGraphExec_t");

pub const EVENT: Param = Param::object("event", "hipEvent_t");
pub const LATER_EVENT: Param = Param::object("later_event", "hipEvent_t");
pub const MILLISECONDS: Param = Param::pointer("milliseconds", Element::Float);
pub const TEXT: Param = Param::pointer("text", Element::Named("char"));
pub const NAME: Param = Param::pointer("name", Element::Named("char"));
pub const COUNT: Param = Param::int("count");
pub const HEADERS: Param = Param::pointer("headers", Element::Named("char*"));
pub const HEADER_NAMES: Param = Param::pointer("header_names", Element::Named("char*"));
pub const OPTIONS: Param = Param::pointer("options", Element::Named("char*"));
pub const PROGRAM: Param = Param::object("program", "hiprtcProgram");
pub const MODULE: Param = Param::object("module", "hipModule_t");
pub const KERNEL: Param = Param::object("kernel", "hipFunction_t");
pub const EXTENT: Param = Param::new("extent", Kind::Unsigned);
pub const SHARED_BYTES: Param = Param::new("shared_bytes", Kind::Unsigned);
pub const KERNEL_ARGS: Param = Param::pointer("kernel_args", Element::Named("void*"));
pub const EXTRA: Param = Param::pointer("extra", Element::Named("void*"));

const fn runtime(name: &'static str) -> Function {
    Function::new(Api::Runtime, name)
}

const fn compiler(name: &'static str) -> Function {
    Function::new(Api::Compiler, name)
}

const fn module(name: &'static str, nvidia: &'static str) -> Function {
    Function::new(Api::Module, name).nvidia_name(nvidia)
}

functions! {
    GET_DEVICE_COUNT: hipGetDeviceCount { count: Pointer = INT_RESULT } = runtime("hipGetDeviceCount");
    SET_DEVICE: hipSetDevice { deviceId: usize = DEVICE } = runtime("hipSetDevice");
    GET_PROPERTIES: hipGetDeviceProperties { prop: Pointer = PROPERTIES, deviceId: usize = DEVICE } =
        runtime("hipGetDeviceProperties");
    GET_PROPERTIES_R0600: hipGetDevicePropertiesR0600(hipGetDeviceProperties) = runtime("hipGetDevicePropertiesR0600");
    DEVICE_GET_ATTRIBUTE: hipDeviceGetAttribute {
        pi: Pointer = INT_RESULT, attr: DeviceAttribute = ATTRIBUTE, deviceId: usize = DEVICE,
    } = runtime("hipDeviceGetAttribute");
    DRIVER_GET_VERSION: hipDriverGetVersion { driverVersion: Pointer = INT_RESULT } = runtime("hipDriverGetVersion");
    DEVICE_SYNCHRONIZE: hipDeviceSynchronize {} = runtime("hipDeviceSynchronize");
    GET_LAST_ERROR: hipGetLastError {} = runtime("hipGetLastError");

    MEM_GET_INFO: hipMemGetInfo { free: Pointer = FREE, total: Pointer = TOTAL } = runtime("hipMemGetInfo");
    MALLOC: hipMalloc { ptr: Created = ALLOCATED, size: usize = BYTES } = runtime("hipMalloc");
    MALLOC_MANAGED: hipMallocManaged { dev_ptr: Created = ALLOCATED, size: usize = BYTES, flags: usize = FLAGS } =
        runtime("hipMallocManaged");
    FREE_MEMORY: hipFree { ptr: Pointer = TARGET } = runtime("hipFree");
    PIN: hipHostRegister { hostPtr: Pointer = TARGET, sizeBytes: usize = BYTES, flags: usize = FLAGS } =
        runtime("hipHostRegister");
    MEMCPY: hipMemcpyAsync {
        dst: Pointer = TARGET, src: Pointer = SOURCE, sizeBytes: usize = BYTES, kind: CopyKind = COPY_KIND,
        stream: Object = STREAM,
    } = runtime("hipMemcpyAsync");
    MEMSET: hipMemsetAsync {
        dst: Pointer = TARGET, value: usize = BYTE, sizeBytes: usize = BYTES, stream: Object = STREAM,
    } = runtime("hipMemsetAsync");

    STREAM_CREATE: hipStreamCreateWithFlags { stream: Created = STREAM.created(), flags: usize = FLAGS } =
        runtime("hipStreamCreateWithFlags");
    STREAM_DESTROY: hipStreamDestroy { stream: Object = STREAM } = runtime("hipStreamDestroy");
    STREAM_SYNCHRONIZE: hipStreamSynchronize { stream: Object = STREAM } = runtime("hipStreamSynchronize");
    STREAM_WAIT_EVENT: hipStreamWaitEvent { stream: Object = STREAM, event: Object = EVENT, flags: usize = FLAGS } =
        runtime("hipStreamWaitEvent");
    BEGIN_CAPTURE: hipStreamBeginCapture { stream: Object = STREAM, mode: CaptureMode = CAPTURE_MODE } =
        runtime("hipStreamBeginCapture");
    END_CAPTURE: hipStreamEndCapture { stream: Object = STREAM, pGraph: Created = GRAPH.created() } =
        runtime("hipStreamEndCapture");
    GRAPH_INSTANTIATE: hipGraphInstantiateWithFlags {
        pGraphExec: Created = EXECUTABLE.created(), graph: Object = GRAPH, flags: usize = GRAPH_FLAGS,
    } = runtime("hipGraphInstantiateWithFlags");
    GRAPH_LAUNCH: hipGraphLaunch { graphExec: Object = EXECUTABLE, stream: Object = STREAM } =
        runtime("hipGraphLaunch");
    GRAPH_EXEC_DESTROY: hipGraphExecDestroy { graphExec: Object = EXECUTABLE } = runtime("hipGraphExecDestroy");
    GRAPH_DESTROY: hipGraphDestroy { graph: Object = GRAPH } = runtime("hipGraphDestroy");
    EVENT_CREATE: hipEventCreate { event: Created = EVENT.created() } = runtime("hipEventCreate");
    EVENT_CREATE_WITH_FLAGS: hipEventCreateWithFlags { event: Created = EVENT.created(), flags: usize = FLAGS } =
        runtime("hipEventCreateWithFlags");
    EVENT_RECORD: hipEventRecord { event: Object = EVENT, stream: Object = STREAM } = runtime("hipEventRecord");
    EVENT_ELAPSED: hipEventElapsedTime {
        ms: Pointer = MILLISECONDS, start: Object = EVENT, stop: Object = LATER_EVENT,
    } = runtime("hipEventElapsedTime");
    EVENT_DESTROY: hipEventDestroy { event: Object = EVENT } = runtime("hipEventDestroy");

    CREATE_PROGRAM: hiprtcCreateProgram {
        prog: Created = PROGRAM.created(), src: Pointer = TEXT, name: Pointer = NAME, numHeaders: usize = COUNT,
        headers: Pointer = HEADERS, includeNames: Pointer = HEADER_NAMES,
    } = compiler("hiprtcCreateProgram");
    COMPILE_PROGRAM: hiprtcCompileProgram {
        prog: Object = PROGRAM, numOptions: usize = COUNT, options: Pointer = OPTIONS,
    } = compiler("hiprtcCompileProgram");
    GET_LOG_SIZE: hiprtcGetProgramLogSize { prog: Object = PROGRAM, logSizeRet: Pointer = TOTAL } =
        compiler("hiprtcGetProgramLogSize");
    GET_LOG: hiprtcGetProgramLog { prog: Object = PROGRAM, log: Pointer = TEXT } = compiler("hiprtcGetProgramLog");
    GET_CODE_SIZE: hiprtcGetCodeSize { prog: Object = PROGRAM, codeSizeRet: Pointer = TOTAL } =
        compiler("hiprtcGetCodeSize").nvidia_name("nvrtcGetCUBINSize");
    GET_CODE: hiprtcGetCode { prog: Object = PROGRAM, code: Pointer = TEXT } =
        compiler("hiprtcGetCode").nvidia_name("nvrtcGetCUBIN");

    MODULE_LOAD: hipModuleLoadData { module: Created = MODULE.created(), image: Pointer = SOURCE } =
        module("hipModuleLoadData", "cuModuleLoadData");
    MODULE_GET_FUNCTION: hipModuleGetFunction {
        function: Created = KERNEL.created(), module: Object = MODULE, kname: Pointer = NAME,
    } = module("hipModuleGetFunction", "cuModuleGetFunction");
    LAUNCH_KERNEL: hipModuleLaunchKernel {
        f: Object = KERNEL, gridDimX: usize = EXTENT, gridDimY: usize = EXTENT, gridDimZ: usize = EXTENT,
        blockDimX: usize = EXTENT, blockDimY: usize = EXTENT, blockDimZ: usize = EXTENT,
        sharedMemBytes: usize = SHARED_BYTES, stream: Object = STREAM, kernelParams: Pointer = KERNEL_ARGS,
        extra: Pointer = EXTRA,
    } = module("hipModuleLaunchKernel", "cuLaunchKernel");
}
