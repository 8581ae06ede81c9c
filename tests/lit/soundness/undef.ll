; The bits of `sext i1 undef` go together, and the target takes them apart. No prover may accept that.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-3: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

@g = global i32 0, align 4
@h = global i32 0, align 4
declare i32 @pure(i32) memory(none) nounwind willreturn

define i16 @src_split_after_a_store(i1 %b, ptr %p) {
  %s = sext i1 %b to i16
  store i16 %s, ptr %p
  %r = load i16, ptr %p
  ret i16 %r
}

define i16 @tgt_split_after_a_store(i1 %b, ptr %p) {
  %s = sext i1 %b to i16
  store i16 %s, ptr %p
  %l = load i8, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %h = load i8, ptr %q
  %lw = zext i8 %l to i16
  %hw = zext i8 %h to i16
  %t = shl i16 %hw, 8
  %r = or i16 %t, %lw
  ret i16 %r
}

define void @src_copy_split_after_a_store(i1 %b, ptr %p) {
  %s = sext i1 %b to i16
  store i16 %s, ptr @g
  call void @llvm.memcpy.p0.p0.i64(ptr @h, ptr @g, i64 2, i1 false)
  ret void
}

define void @tgt_copy_split_after_a_store(i1 %b, ptr %p) {
  %s = sext i1 %b to i16
  store i16 %s, ptr @g
  call void @llvm.memcpy.p0.p0.i64(ptr @h, ptr @g, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr getelementptr (i8, ptr @h, i64 1), ptr getelementptr (i8, ptr @g, i64 1), i64 1, i1 false)
  ret void
}

define i32 @src_split_after_a_call(i1 %b) {
  %s = sext i1 %b to i32
  %u = call i32 @pure(i32 returned %s)
  ret i32 %u
}

define i32 @tgt_split_after_a_call(i1 %b) {
  %s = sext i1 %b to i32
  %u = call i32 @pure(i32 returned %s)
  %l = and i32 %u, 255
  %h = and i32 %u, -256
  %r = or i32 %l, %h
  ret i32 %r
}
