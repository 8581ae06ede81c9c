; Right pairs next to those of other-routes.ll and kept-promises.ll. Each must be proved.
; RUN: verify-pass compare %s --timeout 600 --json | FileCheck %s
; CHECK-COUNT-9: "verdict":{{ ?}}"proved"

declare void @use(ptr)
declare void @fills(ptr initializes((0, 4)))
declare void @stays() nofree nosync
declare float @llvm.exp.f32(float) nounwind willreturn memory(none) speculatable

define i32 @src_init_in_parts(ptr initializes((0, 4)) %p) {
  %q = getelementptr i8, ptr %p, i64 2
  store i16 1, ptr %q
  %v = load i16, ptr %q
  store i16 %v, ptr %p
  %r = add i32 1, 1
  ret i32 %r
}

define i32 @tgt_init_in_parts(ptr initializes((0, 4)) %p) {
  %q = getelementptr i8, ptr %p, i64 2
  store i16 1, ptr %q
  %v = load i16, ptr %q
  store i16 %v, ptr %p
  ret i32 2
}

define i32 @src_init_on_each_path(ptr initializes((0, 4)) %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @fills(ptr %p)
  ret i32 0
b:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  call void @use(ptr %p)
  %r = add i32 1, 1
  ret i32 %r
}

define i32 @tgt_init_on_each_path(ptr initializes((0, 4)) %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @fills(ptr %p)
  ret i32 0
b:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  call void @use(ptr %p)
  ret i32 2
}

define void @src_plain_deleted(ptr %p, ptr %q, ptr %r) {
  %a = alloca i32
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %q, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %q, i64 4, i1 false)
  ret void
}

define void @tgt_plain_deleted(ptr %p, ptr %q, ptr %r) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %q, i64 4, i1 false)
  ret void
}

define void @src_writable_stored_back(ptr noalias writable dereferenceable(4) align 4 %p) {
  ret void
}

define void @tgt_writable_stored_back(ptr noalias writable dereferenceable(4) align 4 %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)
  ret void
}

define void @src_slot_before_escape(i1 noundef %c) {
  %p = alloca i32
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  br label %b
b:
  call void @use(ptr %p)
  ret void
}

define void @tgt_slot_before_escape(i1 noundef %c) {
  %p = alloca i32
  store i32 1, ptr %p
  call void @use(ptr %p)
  ret void
}

define void @src_escaped_stores_merged() {
  %p = alloca i32
  call void @use(ptr %p)
  store i16 0, ptr %p
  %q = getelementptr i8, ptr %p, i64 2
  store i16 0, ptr %q
  call void @use(ptr %p)
  ret void
}

define void @tgt_escaped_stores_merged() {
  %p = alloca i32
  call void @use(ptr %p)
  store i32 0, ptr %p
  call void @use(ptr %p)
  ret void
}

define i32 @src_noalias_speculated(ptr noalias dereferenceable(4) align 4 %p, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  ret i32 %v
b:
  ret i32 0
}

define i32 @tgt_noalias_speculated(ptr noalias dereferenceable(4) align 4 %p, i1 noundef %c) {
  %v = load i32, ptr %p
  %s = select i1 %c, i32 %v, i32 0
  ret i32 %s
}

define void @src_load_after_nosync(ptr %p) {
  %v = load i32, ptr %p
  call void @stays()
  ret void
}

define void @tgt_load_after_nosync(ptr %p) {
  call void @stays()
  %v = load i32, ptr %p
  ret void
}

define <2 x float> @src_exp_merged(float noundef %x) {
  %a = call float @llvm.exp.f32(float %x)
  %b = call float @llvm.exp.f32(float %x)
  %i = insertelement <2 x float> poison, float %a, i32 0
  %j = insertelement <2 x float> %i, float %b, i32 1
  ret <2 x float> %j
}

define <2 x float> @tgt_exp_merged(float noundef %x) {
  %a = call float @llvm.exp.f32(float %x)
  %i = insertelement <2 x float> poison, float %a, i32 0
  %j = insertelement <2 x float> %i, float %a, i32 1
  ret <2 x float> %j
}
