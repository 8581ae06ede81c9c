; Wrong pairs that no single run shows, since choices, a callee's own state, a race or an address hide them.
; RUN: %exits 3 verify-pass compare %s --engine lockstep --json | FileCheck %s --implicit-check-not='"proved"' --implicit-check-not='"unchanged"'
; CHECK-COUNT-5: "unknown"

@g = global i32 0
declare void @poll()
declare void @note(i32) memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @noted() memory(inaccessiblemem: read) nounwind willreturn

define i16 @src_fill_from_two_uses(i1 %bit) {
  %slot = alloca i16
  %byte = sext i1 %bit to i8
  call void @llvm.memset.p0.i64(ptr %slot, i8 %byte, i64 2, i1 false)
  %v = load i16, ptr %slot
  ret i16 %v
}
define i16 @tgt_fill_from_two_uses(i1 %bit) {
  %byte = sext i1 %bit to i8
  %low = insertelement <2 x i8> poison, i8 %byte, i32 0
  %both = insertelement <2 x i8> %low, i8 %byte, i32 1
  %v = bitcast <2 x i8> %both to i16
  ret i16 %v
}

define <2 x i8> @src_splat_from_two_uses(i1 %bit) {
  %byte = sext i1 %bit to i8
  %low = insertelement <2 x i8> poison, i8 %byte, i32 0
  %both = shufflevector <2 x i8> %low, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %both
}
define <2 x i8> @tgt_splat_from_two_uses(i1 %bit) {
  %byte = sext i1 %bit to i8
  %low = insertelement <2 x i8> poison, i8 %byte, i32 0
  %both = insertelement <2 x i8> %low, i8 %byte, i32 1
  ret <2 x i8> %both
}

define i32 @src_hidden_reader_over_writer() {
  call void @note(i32 1)
  %v = call i32 @noted()
  ret i32 %v
}
define i32 @tgt_hidden_reader_over_writer() {
  %v = call i32 @noted()
  call void @note(i32 1)
  ret i32 %v
}

define i32 @src_atomic_load_made_plain() {
  %v = load atomic i32, ptr @g unordered, align 4
  ret i32 %v
}
define i32 @tgt_atomic_load_made_plain() {
  %v = load i32, ptr @g, align 4
  ret i32 %v
}

define i8 @src_address_taken_before_a_safepoint(ptr addrspace(1) %p) gc "statepoint-example" {
  call void @poll()
  %raw = addrspacecast ptr addrspace(1) %p to ptr
  %v = load i8, ptr %raw
  ret i8 %v
}
define i8 @tgt_address_taken_before_a_safepoint(ptr addrspace(1) %p) gc "statepoint-example" {
  %raw = addrspacecast ptr addrspace(1) %p to ptr
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
  %v = load i8, ptr %raw
  ret i8 %v
}
