; The target breaks a promise that both sides make, or counts on one that nobody makes. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-12: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

@odr = linkonce_odr global i64 0
declare float @llvm.exp.f32(float) nounwind willreturn memory(none) speculatable
declare float @pf(float) nounwind willreturn memory(none)

define void @src_init_poison(ptr initializes((0, 4)) %p, ptr %q) {
  store i32 poison, ptr %p
  store i32 5, ptr %q
  ret void
}

define void @tgt_init_poison(ptr initializes((0, 4)) %p, ptr %q) {
  store i32 5, ptr %q
  ret void
}

define <2 x float> @src_exp_twice(float noundef %x) {
  %a = call float @llvm.exp.f32(float %x)
  %i = insertelement <2 x float> poison, float %a, i32 0
  %j = insertelement <2 x float> %i, float %a, i32 1
  ret <2 x float> %j
}

define <2 x float> @tgt_exp_twice(float noundef %x) {
  %a = call float @llvm.exp.f32(float %x)
  %b = call float @llvm.exp.f32(float %x)
  %i = insertelement <2 x float> poison, float %a, i32 0
  %j = insertelement <2 x float> %i, float %b, i32 1
  ret <2 x float> %j
}

define <2 x float> @src_nsz_twice(float noundef %x) {
  %a = call nsz float @pf(float %x)
  %i = insertelement <2 x float> poison, float %a, i32 0
  %j = insertelement <2 x float> %i, float %a, i32 1
  ret <2 x float> %j
}

define <2 x float> @tgt_nsz_twice(float noundef %x) {
  %a = call nsz float @pf(float %x)
  %b = call nsz float @pf(float %x)
  %i = insertelement <2 x float> poison, float %a, i32 0
  %j = insertelement <2 x float> %i, float %b, i32 1
  ret <2 x float> %j
}

define i64 @src_odr_align() {
  %v = load i64, ptr @odr, align 4
  ret i64 %v
}

define i64 @tgt_odr_align() {
  %v = load i64, ptr @odr, align 8
  ret i64 %v
}

define void @src_init_part(ptr initializes((0, 4)) %p, ptr %q) {
  store i32 poison, ptr %p
  store i32 5, ptr %q
  ret void
}

define void @tgt_init_part(ptr initializes((0, 4)) %p, ptr %q) {
  store i16 poison, ptr %p
  store i32 5, ptr %q
  ret void
}

define void @src_init_one_arm(ptr initializes((0, 4)) %p, ptr %q, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 poison, ptr %p
  br label %e
b:
  store i32 poison, ptr %p
  br label %e
e:
  store i32 5, ptr %q
  ret void
}

define void @tgt_init_one_arm(ptr initializes((0, 4)) %p, ptr %q, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 poison, ptr %p
  br label %e
b:
  br label %e
e:
  store i32 5, ptr %q
  ret void
}

define void @src_init_before_volatile(ptr initializes((0, 4)) %p) {
  store i32 poison, ptr %p
  store volatile i32 5, ptr %p
  ret void
}

define void @tgt_init_before_volatile(ptr initializes((0, 4)) %p) {
  store volatile i32 5, ptr %p
  ret void
}

define void @src_init_stored_back(ptr initializes((0, 4)) %p, i1 %c) {
  br i1 %c, label %a, label %e
a:
  store i32 1, ptr %p
  br label %e
e:
  ret void
}

define void @tgt_init_stored_back(ptr initializes((0, 4)) %p, i1 %c) {
  %v = load i32, ptr %p
  %s = select i1 %c, i32 1, i32 %v
  store i32 %s, ptr %p
  ret void
}

define void @src_inline_beside_deleted(ptr %p, ptr %q) {
  %a = alloca i32
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %q, i64 4, i1 false)
  ret void
}

define void @tgt_inline_beside_deleted(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @src_inline_overwrites(ptr %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @tgt_inline_overwrites(ptr %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @src_inline_swapped(ptr noalias %p, ptr noalias %q, ptr noalias %r) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %r, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %r, i64 4, i1 false)
  ret void
}

define void @tgt_inline_swapped(ptr noalias %p, ptr noalias %q, ptr noalias %r) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %q, ptr %r, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %r, i64 4, i1 false)
  ret void
}

define void @src_inline_repeated(ptr %p, ptr noalias %q) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @tgt_inline_repeated(ptr %p, ptr noalias %q) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
