; The target uses a slot that is no longer on the stack. No prover may accept that.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-2: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

define void @src_restart() {
  ret void
}
define void @tgt_restart() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8
  call void @llvm.stackrestore(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a
  ret void
}

define void @src_load() {
  ret void
}
define void @tgt_load() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8
  call void @llvm.stackrestore(ptr %s)
  %v = load i8, ptr %a
  ret void
}
