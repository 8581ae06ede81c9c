; Each pair differs only where something has no modelled meaning, so none is refuted.
; RUN: %exits 3 verify-pass compare %s --engine concrete | FileCheck %s

@line = constant [2 x i8] c"\0A\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn

; CHECK: unknown {{.*}} @src_library_call_replaced
; CHECK-NEXT: a run differed, but {{.*}}library function
define void @src_library_call_replaced() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt_library_call_replaced() {
  %r = call i32 @putchar(i32 10)
  ret void
}

; CHECK: unknown {{.*}} @src_dead_write_dropped
; CHECK-NEXT: a run differed, but {{.*}}moved or dropped
define void @src_dead_write_dropped() {
  %a = alloca i32
  call void @fill(ptr %a)
  ret void
}
define void @tgt_dead_write_dropped() {
  ret void
}

; CHECK: unknown {{.*}} @src_reassociated
; CHECK-NEXT: a run differed, but {{.*}}fast-math
define float @src_reassociated(float %x) {
  %a = fadd reassoc float %x, 1.0e8
  %v = fsub reassoc float %a, 1.0e8
  ret float %v
}
define float @tgt_reassociated(float %x) {
  ret float %x
}

; CHECK: unknown {{.*}} @src_unknown_intrinsic
; CHECK-NEXT: a run differed, but {{.*}}intrinsic is not modelled
define double @src_unknown_intrinsic() {
  %v = call double @llvm.cos.f64(double 0.0)
  ret double %v
}
define double @tgt_unknown_intrinsic() {
  ret double 1.0
}

; CHECK: unknown {{.*}} @src_volatile_copy_split
; CHECK-NEXT: a run differed, but {{.*}}volatile memory intrinsic
define void @src_volatile_copy_split(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 true)
  ret void
}
define void @tgt_volatile_copy_split(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}
