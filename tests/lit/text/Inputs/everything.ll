; Each kind of thing in the language, once.
source_filename = "every\22thing.c"
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl \22x\22"

%pair = type { i32, ptr }
%"odd name" = type <{ i8, [2 x %pair] }>
%0 = type { i1 }
%hidden = type opaque
$group = comdat largest
$own = comdat any

@0 = private unnamed_addr constant [4 x i8] c"a\\\0A\00", align 1
@own = linkonce_odr dso_local hidden global %0 { i1 true }, section "s", comdat, !type !1, !type !2
@"spa ce" = weak thread_local(initialexec) addrspace(2) externally_initialized global i128 -170141183460469231731687303715884105728, comdat($group) #2
@outside = external dllimport global %hidden
@maybe = extern_weak global i8
@shared = common global [3 x double] zeroinitializer, no_sanitize_address
@nested = internal global %"odd name" <{ i8 u0xFF, [2 x %pair] [%pair { i32 s0xF, ptr @nested }, %pair poison] }>
@floats = global { half, bfloat, float, float, double, double, x86_fp80, fp128, ppc_fp128 } { half 0.5, bfloat 0xR7FC1, float 0x36A0000000000000, float 0x7FF4000000000000, double -0.0, double 1.0e-310, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000014000000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@lanes = global { <2 x i8>, <2 x ptr>, <3 x i1> } { <2 x i8> splat (i8 7), <2 x ptr> <ptr null, ptr undef>, <3 x i1> <i1 true, i1 false, i1 poison> }
@distance = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @own to i64), i64 ptrtoaddr (ptr @shared to i64)) to i32)
@inside = global ptr getelementptr inbounds nuw inrange(-8, 16) ([3 x double], ptr @shared, i64 0, i64 1)
@wrapped = global [3 x ptr] [ptr dso_local_equivalent @later, ptr no_cfi @later, ptr ptrauth (ptr @later, i32 0, i64 5)]
@labels = global [2 x ptr] [ptr blockaddress(@jumps, %one), ptr blockaddress(@jumps, %1)]
@other = alias i8, getelementptr (i8, ptr @nested, i64 1)
@chosen = ifunc void (), ptr @resolver

declare !note !1 void @later()
declare i32 @personality(...)
declare noalias align 16 dereferenceable_or_null(8) ptr @allocate(i64 allocalign, i64) allocsize(1) allockind("alloc,zeroed") "alloc-family"="x"
declare fastcc void @takes(ptr sret(%pair) writable initializes((0, 4), (8, 16)), ptr byval(i64) align 8 captures(address, ret: provenance), float nofpclass(nan pinf), i8 range(i8 -3, 9)) memory(read, argmem: readwrite, errnomem: none)
declare cc 77 target("spirv.Image", void, 1, 2) @handle(ptr addrspace(1))

define ptr @resolver() prefix i32 1 prologue i8 -112 {
  ret ptr @later
}

define internal <2 x float> @computes(i32 %x, float, <2 x float> %v, <vscale x 2 x i64> %s) unnamed_addr #0 section "t" align 32 gc "shadow-stack" {
  %2 = add nuw nsw i32 %x, -1
  %7 = udiv exact i32 %2, 3
  or disjoint i32 %7, 4
  %"9" = trunc nuw i32 %8 to i8
  %"é less" = icmp samesign ult i8 %"9", 3
  %wide = uitofp nneg i8 %"9" to float
  %sum = fadd fast float %0, %wide
  %negated = fneg nnan nsz float %sum
  %unordered = fcmp ninf uno float %negated, 1.5
  %picked = select afn i1 %unordered, float %sum, float 0.0, !fpmath !{float 2.5}
  %frozen = freeze float %picked
  %put = insertelement <2 x float> %v, float %frozen, i8 1
  %mixed = shufflevector <2 x float> %put, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %all = add <vscale x 2 x i64> %s, splat (i64 1)
  %lane = extractelement <vscale x 2 x i64> %all, i32 0
  %both = insertvalue { i8, [2 x i64] } undef, i64 %lane, 1, 1
  %part = extractvalue { i8, [2 x i64] } %both, 1, !note !1
  ret <2 x float> %mixed
}

define i32 @memory(ptr %p, i64 %n, ...) #1 {
  %fixed = alloca %pair
  %many = alloca inalloca i8, i64 %n, align 4
  %spread = getelementptr nusw %pair, ptr %p, <2 x i64> <i64 0, i64 1>, i32 1
  %got = load atomic volatile i32, ptr %p syncscope("singlethread") acquire, align 4, !range !{i32 0, i32 9}
  store atomic i32 %got, ptr %fixed release, align 8
  fence seq_cst
  %swapped = cmpxchg weak volatile ptr %p, i64 0, i64 %n acq_rel monotonic
  %old = atomicrmw uinc_wrap ptr %p, i16 1 monotonic
  %next = va_arg ptr %p, double
  %far = addrspacecast ptr %p to ptr addrspace(3)
  %said = notail call i32 asm sideeffect inteldialect "mov $0, 1", "=r"() nounwind [ "tag"(i32 1, ptr %p), "empty"() ]
  %again = musttail call i32 (ptr, i64, ...) @memory(ptr %p, i64 %n, ...)
  ret i32 %again
}

define i8 @jumps(ptr %to, i8 %x) {
entry:
  switch i8 %x, label %one [ i8 0, label %1 i8 -1, label %1 ]
one:
  callbr void asm "", "!i"() to label %"an exit" [label %1]
1:
  %from = phi i8 [ 0, %entry ], [ 0, %entry ], [ 1, %one ], [ %from, %1 ]
  indirectbr ptr %to, [label %one, label %1]
"an exit":
  unreachable
}

define void @unwinds() personality ptr @personality {
  invoke void @later() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @own]
  resume { ptr, i32 } %caught
done:
  ret void
}

define void @funclets() personality ptr @personality {
  invoke void @later() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  ret void
}

define void @described(i32 %x) !dbg !5 {
  %slot = alloca i32, !DIAssignID !9
    #dbg_declare(ptr %slot, !7, !DIExpression(), !8)
    #dbg_value(!DIArgList(i32 %x, i32 %late), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !8)
    #dbg_assign(i32 poison, !7, !DIExpression(), !9, ptr %slot, !DIExpression(), !8)
    #dbg_value(!{}, !7, !DIExpression(), !8)
    #dbg_label(!DILabel(scope: !5, name: "here", file: !4, line: 2), !8)
  %late = mul i32 %x, %x, !dbg !8
  ret void
}

attributes #0 = { nounwind uwtable(sync) alignstack=16 vscale_range(1,16) "key"="va\22lue" }
attributes #1 = { noinline align=8 }
attributes #2 = { "bss-section"="b" }

!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!0}
!odd\20name = !{!10, !11}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i64 0, !"a\00b"}
!2 = !{i64 8, !1}
!3 = distinct !DICompileUnit(language: DW_LANG_C11, file: !4, emissionKind: FullDebug)
!4 = !DIFile(filename: "a, b).c", directory: "")
!5 = distinct !DISubprogram(name: "described", file: !4, type: !DISubroutineType(types: !{null}), flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !3)
!7 = !DILocalVariable(name: "x", scope: !5, type: !DIBasicType(name: "int", size: 32))
!8 = !DILocation(line: 1, column: 2, scope: !5)
!9 = distinct !DIAssignID()
!10 = distinct !{!10, null, ptr @own}
!11 = !GenericDINode(tag: 3, header: "h", operands: {!1, null})
