// The rewriter and the command line. That rewritten programs run is shown in ../language.
#include "rewrite/rewrite.hpp"

#include <gtest/gtest.h>

#include <regex>
#include <set>

#include "driver/options.hpp"
#include "driver/struct_copies.hpp"
#include "errors.hpp"
#include "rewrite/architecture.hpp"
#include "text.hpp"

namespace simcc {
namespace {

std::string in_file(const std::string& code) { return "# 1 \"main.cu\"\n" + code; }

std::string rewritten(const std::string& code) { return rewrite(Source(in_file(code))); }

template <typename Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  return "not refused";
}

std::string refusal(const std::string& code) {
  return refusal_of([&] { rewritten(code); });
}

std::string flag_refusal(const Arguments& flags) {
  return refusal_of([&] { parse_options(Arguments{"main.cu"} + flags); });
}

std::string merged(const std::string& host, const std::string& device) {
  const std::string text = merge_architectures(Source(in_file(host)), Source(in_file(device)));
  const Source source(text);
  return source.spell({0, source.size()});
}

#define EXPECT_HAS(text, part) EXPECT_PRED2(contains, text, part)

TEST(Rewrite, GivesTheSameTokensWithOrWithoutSpaces) {
  const auto tokens = [](const std::string& code) {
    const std::string text = rewritten(code);
    const Source source(text);
    std::string spelled;
    for (Index at = 0; at < source.size(); ++at) spelled += concat(source[at], " ");
    return spelled;
  };
  for (const std::string spaced :
       {"__global__ void k ( int * ) { __shared__ int a [ 2 ] ; __shared__ int b ; }",
        "__global__ void k ( ) { int a [ 2 ] ; __shared__ int b ; decltype ( b ) c ; }",
        "__global__ void k ( ) { } __shared__ int a ; __shared__ int b ; __device__ int c = 1 ;"}) {
    const std::string tight = std::regex_replace(spaced, std::regex(R"( ?([^\w ]) ?)"), "$1");
    EXPECT_EQ(tokens(tight), tokens(spaced)) << tight;
  }
}

TEST(Launches, FindTheWholeKernelExpression) {
  for (const char* kernel : {"k", "::a::b<int>::template k<c<d>, (1 > 2)>", "(*pointer)",
                             "table[i]->kernel", "choose(n)", "a.b"}) {
    for (const char* before : {"", "if (x) ", "return ", "else ", "case 1: ", "a ? f() : "}) {
      EXPECT_HAS(rewritten(concat(before, kernel, "<<<1, 2>>>(x);")),
                 concat("Launch(\"", kernel, "\", 1, 2  ).start((", kernel, "(x), 0));"));
    }
  }
}

TEST(Launches, TakeTemplatesAndShiftsInTheConfiguration) {
  EXPECT_HAS(rewritten("k<<<n >> 1, size<a<b>>>>>();"), "n >> 1, size<a<b>>  ).start((k(), 0))");
}

TEST(Rewriter, LeavesOtherCodeAlone) {
  const std::string code = R"code(
    auto a = "k<<<1, 1>>>(\" __shared__";
    auto b = R"(" __global__
      k<<<1, 1>>>())";
    char c = '"'; int d = 1'000;
    friend S operator<<<T>(S, T);
    a<b<c<int>>> e(1);
    __attribute__((__noinline__)) void f() { asm("nop"); int half = clock(); }
#pragma omp parallel for
  )code";
  EXPECT_EQ(rewritten(code), in_file(code));
}

TEST(Rewriter, KeepsEveryLineNumber) {
  const std::string result = rewritten(
      "template <class T,\n int = 1>\n__global__ void\n__launch_bounds__(\n32) k(T a,\n int b) {\n"
      "__shared__ T\n x[2],\n y;\n#pragma unroll\n}\nvoid f() { k\n<int><<<1,\n2>>>(\n3,\n4); "
      "}\nlast");
  const Source source(result);
  EXPECT_EQ(source.token(source.size() - 1).line, 17);
}

TEST(Variables, AreAnnouncedWithTheirSpaceAndPlace) {
  const std::string result =
      rewritten("__constant__ A<1, 2> a[2] = {1, 2},\n *b;\n__device__ __managed__ int c(3);");
  EXPECT_HAS(result, R"(announce(a, ::__manygpu::abi::Space::constant, "a", "main.cu", 1))");
  EXPECT_HAS(result, R"(announce(b, ::__manygpu::abi::Space::constant, "b", "main.cu", 2))");
  EXPECT_HAS(result, R"(announce(c, ::__manygpu::abi::Space::managed, "c", "main.cu", 3))");
}

TEST(Variables, AreToldFromFunctionsAndMereDeclarations) {
  for (const char* code :
       {"__device__ A<int(int)> f(int);", "extern __device__ int x;",
        "__device__ struct A : B { int a; };", "typedef __device__ int (*F)(int);",
        "void f(__shared__ int* p) {}", "__device__ bool operator<(A, B);",
        "__device__ operator int();", "template <class T> __device__ constexpr T one = 1;",
        "__device__ void f() { struct A { static int g() { return 1; } }; }"}) {
    EXPECT_FALSE(contains(rewritten(code), "announce")) << code;
  }
}

TEST(Variables, AreAnnouncedByTheirWholeNames) {
  EXPECT_HAS(rewritten("__device__ int a::b = 1;"), "announce(a::b, ");
  EXPECT_HAS(rewritten(R"(__device__ int \U000003c0;)"), R"(Space::device, "\U000003c0")");
}

TEST(Rewriter, AddsOnlyReservedNames) {
  const std::string code =
      "__device__ int a; template <int = 0> __global__ void k(int b, float) { __shared__ int c; "
      "static int d; int e[2]; __func__; }";
  const std::string before = in_file(code);
  const std::string after = rewritten(code);
  const Source source(after);
  std::set<std::string_view> added;
  for (Index at = 0; at < source.size(); ++at) {
    if (source.is_word(at) && !is_one_of(source[at - 1], {"::", "."}) &&
        !starts_with(source[at], "__") && !contains(before, source[at])) {
      added.insert(source[at]);
    }
  }
  for (const char* keyword :
       {"aligned", "auto", "bind", "bool", "char", "const", "constexpr", "decltype", "maybe_unused",
        "reinterpret_cast", "return", "sizeof", "static_cast", "struct", "typedef", "unsigned"}) {
    added.erase(keyword);
  }
  EXPECT_EQ(added, std::set<std::string_view>{});
}

TEST(Refusals, NameTheConstructAndItsLine) {
  EXPECT_EQ(
      refusal("\nCUcontext context;"),
      "main.cu:2: error: 'CUcontext' is outside the simulator's subset of CUDA: the driver API");
  EXPECT_HAS(refusal("void f() { ncclCommShrink(); }"), "this part of NCCL");
  EXPECT_HAS(refusal("cuInit(0);"), "driver API");
  EXPECT_HAS(refusal("auto c = cg::this_cluster();"), "clusters");
  EXPECT_HAS(refusal("__global__ void k() { k<<<1, 1>>>(); }"), "launches from kernels");
  EXPECT_HAS(refusal("__global__ void k() { new int; }"), "allocation in kernels");
  EXPECT_HAS(refusal("__global__ void k() { __shared__ int x = 0; }"), "initializer");
  EXPECT_HAS(refusal("__global__ void k() { __shared__ union { int a; }; }"), "anonymous union");
  EXPECT_HAS(refusal("__global__ void k() { if (__shared__ int x; y) {} }"),
             "statement of its own");
  EXPECT_HAS(refusal("template <class T> __device__ T x;"), "variable templates");
  EXPECT_HAS(refusal("__host__ __device__ void f() { static int x; }"), "static variables");
  EXPECT_HAS(refusal("# 1 \"/usr/include/cub/cub.cuh\" 1 3\n"), "'cub/cub.cuh'");
}

TEST(Refusals, NameWhatIsMissingFromCub) {
  const auto with_cub = [](const std::string& code) {
    return refusal(
        "# 1 \"/manygpu-sim/cub/version.cuh\" 1 3\nnamespace cub { struct BlockScan; }\n"
        "# 1 \"main.cu\"\n" +
        code);
  };
  EXPECT_EQ(with_cub("cub::DeviceRadixSort::SortKeys();"),
            "main.cu:1: error: 'DeviceRadixSort' is outside the simulator's subset of CUDA: this "
            "part of CUB");
  EXPECT_HAS(with_cub("using namespace cub; BlockExchange<int, 2, 2> e;"), "'BlockExchange'");
  EXPECT_HAS(with_cub("DeviceScan::InclusiveSumByKey();"), "CUB");
  EXPECT_EQ(with_cub("cub::BlockScan<int, 2> s; struct BlockOwn {}; BlockOwn::f();"),
            "not refused");
  EXPECT_EQ(refusal("BlockExchange<int, 2, 2> e;"), "not refused");
}

std::string ptx_refusal(const std::string& text) {
  return refusal("__device__ void f() {\nasm(\"" + text + "\" : \"=r\"(x) : \"l\"(p)); }");
}

TEST(InlinePtx, IsRefusedWithTheInstructionThatIsMissing) {
  EXPECT_EQ(ptx_refusal("ld.u32 %0, [%1]; bfind.u32 %0, %0;"),
            "main.cu:2: error: 'bfind.u32' is outside the simulator's subset of CUDA: this part of "
            "inline PTX");
  for (const std::string name :
       {"ld.shared.u32", "ld.acquire.cluster.u32", "ld.acquire.u32", "ld.release.gpu.u32",
        "ld.relaxed.gpu.b128", "ld.v8.u32", "ld.gpu.u32", "ld", "atom.add.u32", ".reg", "@p"}) {
    EXPECT_HAS(ptx_refusal(name + " %0, [%1];"), "'" + name + "' is outside");
  }
  EXPECT_HAS(ptx_refusal("mov.u32 %0, %%pm0;"), "'mov.u32 with %%pm0'");
  EXPECT_HAS(ptx_refusal("ld.u32 %1, [%1];"), "'ld.u32 with %1'");
  EXPECT_HAS(ptx_refusal("ld.u32 %0, [%2];"), "'ld.u32 with %2'");
  EXPECT_HAS(refusal("__device__ void f() { asm(text); }"), "as a string literal");
}

TEST(InlinePtx, IsFoundInTheDevicesBranchAlone) {
  const auto outcome = [](const std::string& host, const std::string& device) {
    const std::string head = "__host__ __device__ void f() { asm(\"";
    return refusal(merged(head + host + "\"); }", head + device + "\"); }"));
  };
  EXPECT_EQ(outcome("pause", "membar.gl;"), "not refused");
  EXPECT_HAS(outcome("pause", "exit;"), "'exit' is outside");
}

TEST(Refusals, TellConflictMarkersFromALaunch) {
  const std::string outcome =
      refusal_of([] { rewritten("void f() {\n<<<<<<< HEAD\ng();\n=======\n>>>>>>> main\n}"); });
  EXPECT_TRUE(starts_with(outcome, "main.cu:2: error: this line is one of git's conflict markers"))
      << outcome;
}

TEST(Refusals, CoverSourceThatIsCutShortAnywhere) {
  const std::string code =
      "template <class T, int = 1> __global__ void __launch_bounds__(1) k(T a, int) { __shared__ T "
      "x[2], (*y)[2]; } __device__ int z{1}; void f() { k<int><<<1, 2>>>(R\"(a)\", [] __device__ "
      "{ asm(\"ld.u8 %0, [%1];\" : \"=r\"(a) : \"l\"(b)); }); }";
  for (std::size_t length = 0; length <= code.size(); ++length) {
    const std::string outcome = refusal(code.substr(0, length));
    EXPECT_TRUE(outcome == "not refused" || starts_with(outcome, "main.cu:1: error: ")) << outcome;
  }
  EXPECT_HAS(refusal("k<<<1, 2>>(x);"), "expected '>>>'");
  EXPECT_HAS(refusal("; <<<1, 2>>>(x);"), "expected a kernel");
}

TEST(Architecture, TakesEachFunctionFromTheSideThatRunsIt) {
  EXPECT_EQ(merged("__device__ double old(); __global__ void k() { a; } int main() { a; }",
                   "__global__ void k() { b; } int main() { b; }"),
            "__global__ void k() { b; } int main() { a; }");
}

TEST(Architecture, KeepsBothBodiesOfASharedFunction) {
  EXPECT_HAS(merged("__host__ __device__ int f() { a; }", "__host__ __device__ int f() { b; }"),
             "on_device()) { b; } else { a; } }");
}

TEST(Architecture, RefusesWhatMustBeTheSameOnBothSides) {
  const auto outcome = [](const char* host, const char* device) {
    return refusal_of([&] { merged(host, device); });
  };
  const char* const refused = "main.cu:2: error: this depends on __CUDA_ARCH__";
  EXPECT_HAS(outcome("int a;\n\nint b = 1;", "int a;\nint b = 2;"), refused);
  EXPECT_HAS(outcome("\nint b = 1;", "\n__device__ int b = 1;"), refused);
  EXPECT_HAS(outcome("\nusing Real = double;", "\nusing Real = float;"), refused);
  EXPECT_HAS(outcome("struct A { int a;\nint b; };", "struct A { int a; };"), refused);
  EXPECT_HAS(outcome("struct A {\nvirtual void f(); };", "struct A { };"), refused);
  EXPECT_HAS(outcome("int f(long);\nint f(int);", "int f(long);"), refused);
  EXPECT_HAS(outcome("\nenum { a = 1 };", "\nenum { a = 2 };"), refused);
}

TEST(Architecture, RefusesAConstantThatWouldGetTheHostsValue) {
  const auto outcome = [](const std::string& statement) {
    const std::string rest = "; }\n__global__ void k() { " + statement + " }";
    const std::string head = "__host__ __device__ constexpr int side() { return ";
    return refusal_of([&] { merged(head + "1" + rest, head + "2" + rest); });
  };
  for (const char* statement : {"const int n = side();", "int a[side()];", "g<side()>();"}) {
    EXPECT_HAS(outcome(statement), "main.cu:2: error: 'side' depends on __CUDA_ARCH__");
  }
  EXPECT_EQ(outcome("int n = side(); a[side()] = n;"), "not refused");
}

TEST(StructCopies, AreRedirectedOnlyWhereTheCompilerWroteThem) {
  const auto function = [](const char* name, const char* first, const char* second) {
    return concat("\n", name, ":\n\tcall ", first, "\n\tcall ", second, "\n\t.size x\n");
  };
  EXPECT_EQ(redirect_struct_copies(function("_ZN1SaSERKS_", "__tsan_write8", "__tsan_read8")),
            function("_ZN1SaSERKS_", "manygpu_sim_copy_write8", "manygpu_sim_copy_read8"));
  const std::string others = function("_ZN1SaSERKS_", "__tsan_read8", "__tsan_write8") +
                             function("_Z4copyP1SS0_", "__tsan_write8", "__tsan_read8");
  EXPECT_EQ(redirect_struct_copies(others), others);
}

TEST(Options, TakeEachSpellingOfAValue) {
  const Options options = parse_options(
      {"-Ia", "-I", "b", "--include-path=c", "-o=out", "-lineinfo", "-lm,cufft", "-lcudart", "-O3",
       "-Xcompiler", "-fopenmp,-Wall", "-gencode", "arch=compute_86,code=sm_86", "-arch=sm_80",
       "-Werror", "all-warnings", "main.cu", "other.o"});
  EXPECT_EQ(options.preprocessor_flags, (Arguments{"-I", "a", "-I", "b", "-I", "c"}));
  EXPECT_EQ(options.host_flags, (Arguments{"-fopenmp", "-Wall", "-Werror"}));
  EXPECT_EQ(options.linker_flags, (Arguments{"-lm", "-lcufft"}));
  EXPECT_EQ(options.output, "out");
  EXPECT_EQ(options.architecture, 860);

  EXPECT_EQ(options.inputs.size(), 2);
}

TEST(Options, RefuseWhatTheyCannotHonour) {
  EXPECT_HAS(flag_refusal({"--fast"}), "unknown flag '--fast'");
  EXPECT_HAS(flag_refusal({"-ptx"}), "no code for real GPUs");
  EXPECT_HAS(flag_refusal({"-o"}), "-o needs a value");
  EXPECT_HAS(flag_refusal({"--default-stream", "own"}), "own is not supported");

  EXPECT_HAS(flag_refusal({"-arch=fast"}), "not a GPU architecture");
  EXPECT_HAS(flag_refusal({"-Xcompiler=-fsanitize=address"}), "-fsanitize=address");
  EXPECT_HAS(flag_refusal({"notes.txt"}), "notes.txt");
}

}  // namespace
}  // namespace simcc
