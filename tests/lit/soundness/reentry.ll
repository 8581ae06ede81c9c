; Control comes back into the function from elsewhere. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-2: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

@local = thread_local global i32 0
declare i32 @setjmp(ptr) returns_twice
declare void @jump(ptr, i32)
declare i8 @llvm.coro.suspend(token, i1)

define void @src_second_return(ptr %env) {
  %x = alloca i32
  store volatile i32 1, ptr %x
  %r = call i32 @setjmp(ptr %env)
  %v = load volatile i32, ptr %x
  store volatile i32 2, ptr %x
  call void @jump(ptr %env, i32 %v)
  ret void
}

define void @tgt_second_return(ptr %env) {
  %x = alloca i32
  store volatile i32 1, ptr %x
  %r = call i32 @setjmp(ptr %env)
  %v = load volatile i32, ptr %x
  store volatile i32 2, ptr %x
  call void @jump(ptr %env, i32 1)
  ret void
}

define ptr @src_resumed_on_another_thread() presplitcoroutine {
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  %p = call ptr @llvm.threadlocal.address.p0(ptr @local)
  ret ptr %p
}

define ptr @tgt_resumed_on_another_thread() presplitcoroutine {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @local)
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  ret ptr %p
}
