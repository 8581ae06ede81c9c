; Wrong pairs in which a pointer from an integer reaches a slot that was not at its address when it
; was made. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-2: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

define i8 @src_past_the_end() {
  %a = alloca i8
  store i8 0, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = add i64 %i, 1
  %q = inttoptr i64 %j to ptr
  %r = getelementptr i8, ptr %q, i64 -1
  store i8 1, ptr %r
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_past_the_end() {
  ret i8 7
}

define i8 @src_before_lifetime() {
  %a = alloca i8
  %i = ptrtoint ptr %a to i64
  %q = inttoptr i64 %i to ptr
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a
  store i8 1, ptr %q
  %v = load i8, ptr %a
  store i8 5, ptr %q
  ret i8 %v
}
define i8 @tgt_before_lifetime() {
  %a = alloca i8
  %i = ptrtoint ptr %a to i64
  %q = inttoptr i64 %i to ptr
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a
  store i8 5, ptr %q
  ret i8 0
}
