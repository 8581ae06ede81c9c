; The target makes a promise that the source makes at another time or call. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-17: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

declare void @f()
declare i32 @aro(ptr) memory(argmem: read) nounwind willreturn
declare void @aw(ptr) memory(argmem: readwrite) nounwind willreturn
declare void @nar(ptr) memory(argmem: read) nounwind willreturn
declare void @usep(ptr)

define float @src_class_of_later_value(ptr %p, float %x) {
  %a = load float, ptr %p, !nofpclass !1
  store float %x, ptr %p
  %b = load float, ptr %p
  ret float %b
}

define float @tgt_class_of_later_value(ptr %p, float %x) {
  %a = load float, ptr %p, !nofpclass !1
  store float %x, ptr %p
  %b = load float, ptr %p, !nofpclass !1
  ret float %b
}

define float @src_class_in_slot(float %x) {
  %p = alloca float
  store float 1.0, ptr %p
  %a = load float, ptr %p, !nofpclass !1
  store float %x, ptr %p
  %b = load float, ptr %p
  ret float %b
}

define float @tgt_class_in_slot(float %x) {
  %p = alloca float
  store float 1.0, ptr %p
  %a = load float, ptr %p, !nofpclass !1
  store float %x, ptr %p
  %b = load float, ptr %p, !nofpclass !1
  ret float %b
}

define float @src_class_of_merged_loads(ptr %p) {
  %a = load float, ptr %p, !nofpclass !1
  %b = load float, ptr %p
  ret float %b
}

define float @tgt_class_of_merged_loads(ptr %p) {
  %a = load float, ptr %p, !nofpclass !1
  %b = load float, ptr %p
  ret float %a
}

define void @src_captures_of_later_store(ptr %p, ptr %x, ptr %y) {
  store ptr %x, ptr %p, !captures !2
  store ptr %y, ptr %p
  ret void
}

define void @tgt_captures_of_later_store(ptr %p, ptr %x, ptr %y) {
  store ptr %x, ptr %p, !captures !2
  store ptr %y, ptr %p, !captures !2
  ret void
}

define void @src_captures_of_dead_store(ptr %p, ptr %x, ptr %y) {
  store ptr %x, ptr %p, !captures !2
  store ptr %y, ptr %p
  ret void
}

define void @tgt_captures_of_dead_store(ptr %p, ptr %x, ptr %y) {
  store ptr %y, ptr %p, !captures !2
  ret void
}

define i32 @src_group_in_scope(ptr %p, i32 %x) {
  %a = load i32, ptr %p, !invariant.group !0, !alias.scope !10
  call void @nar(ptr %p)
  store i32 %x, ptr %p
  %b = load i32, ptr %p
  ret i32 %b
}

define i32 @tgt_group_in_scope(ptr %p, i32 %x) {
  %a = load i32, ptr %p, !invariant.group !0, !alias.scope !10
  call void @nar(ptr %p)
  store i32 %x, ptr %p
  %b = load i32, ptr %p, !invariant.group !0, !alias.scope !10
  ret i32 %b
}

define void @src_access_group_from_preheader(ptr %p, i32 %n) {
e:
  store i32 0, ptr %p, !llvm.access.group !6
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, 3
  br i1 %c, label %l, label %x, !llvm.loop !7
x:
  ret void
}

define void @tgt_access_group_from_preheader(ptr %p, i32 %n) {
e:
  store i32 0, ptr %p, !llvm.access.group !6
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = load i32, ptr %p, !llvm.access.group !6
  %w = add i32 %v, 1
  store i32 %w, ptr %p, !llvm.access.group !6
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, 3
  br i1 %c, label %l, label %x, !llvm.loop !7
x:
  ret void
}

define void @src_parallel_accesses(ptr %p, i32 %n) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = load i32, ptr %p, !llvm.access.group !6
  %w = add i32 %v, 1
  store i32 %w, ptr %p, !llvm.access.group !6
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, 3
  br i1 %c, label %l, label %x
x:
  ret void
}

define void @tgt_parallel_accesses(ptr %p, i32 %n) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = load i32, ptr %p, !llvm.access.group !6
  %w = add i32 %v, 1
  store i32 %w, ptr %p, !llvm.access.group !6
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, 3
  br i1 %c, label %l, label %x, !llvm.loop !7
x:
  ret void
}

define void @src_fill_after_free(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr dereferenceable(8) %q, i8 0, i64 0, i1 false)
  call void @f()
  ret void
}

define void @tgt_fill_after_free(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr dereferenceable(8) %q, i8 0, i64 0, i1 false)
  call void @f()
  call void @llvm.memset.p0.i64(ptr dereferenceable(8) %q, i8 0, i64 0, i1 false)
  ret void
}

define i32 @src_call_over_declaration(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  store i32 1, ptr %p, !alias.scope !10
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  %v = call i32 @aro(ptr %q), !noalias !10
  ret i32 %v
}

define i32 @tgt_call_over_declaration(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  store i32 1, ptr %p, !alias.scope !10
  %v = call i32 @aro(ptr %q), !noalias !10
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  ret i32 %v
}

define void @src_declaration_between_calls(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  call void @aw(ptr %p), !alias.scope !10
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  call void @aw(ptr %q), !noalias !10
  ret void
}

define void @tgt_declaration_between_calls(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  call void @aw(ptr %p), !alias.scope !10
  call void @aw(ptr %q), !noalias !10
  ret void
}

define void @src_copy_noalias(ptr %p, ptr %q, ptr %r) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr %q, i64 4, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr  %r, ptr %q, i64 4, i1 false)
  ret void
}

define void @tgt_copy_noalias(ptr %p, ptr %q, ptr %r) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr %q, i64 4, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr noalias %r, ptr %q, i64 4, i1 false)
  ret void
}

define void @src_fill_readonly(ptr %p, ptr %q, i1 noundef %c) {
e:
  br i1 %c, label %a, label %b
a:
  call void @llvm.memset.p0.i64(ptr readonly %p, i8 0, i64 0, i1 false)
  ret void
b:
  call void @llvm.memset.p0.i64(ptr  %q, i8 0, i64 4, i1 false)
  ret void
}

define void @tgt_fill_readonly(ptr %p, ptr %q, i1 noundef %c) {
e:
  br i1 %c, label %a, label %b
a:
  call void @llvm.memset.p0.i64(ptr readonly %p, i8 0, i64 0, i1 false)
  ret void
b:
  call void @llvm.memset.p0.i64(ptr readonly %q, i8 0, i64 4, i1 false)
  ret void
}

define i32 @src_noreturn_site(i32 %x, i1 noundef %c) {
e:
  br i1 %c, label %a, label %b
a:
  %u = call i32 @llvm.ctpop.i32(i32 %x) noreturn
  ret i32 0
b:
  %v = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %v
}

define i32 @tgt_noreturn_site(i32 %x, i1 noundef %c) {
e:
  br i1 %c, label %a, label %b
a:
  %u = call i32 @llvm.ctpop.i32(i32 %x) noreturn
  ret i32 0
b:
  %v = call i32 @llvm.ctpop.i32(i32 %x) noreturn
  ret i32 %v
}

define i32 @src_returned_site(i32 %x, i32 %y) {
  %u = call i32 @llvm.umax.i32(i32 returned %x, i32 0)
  %v = call i32 @llvm.umax.i32(i32  %x, i32 %y)
  ret i32 %v
}

define i32 @tgt_returned_site(i32 %x, i32 %y) {
  %u = call i32 @llvm.umax.i32(i32 returned %x, i32 0)
  %v = call i32 @llvm.umax.i32(i32 returned %x, i32 %y)
  ret i32 %v
}

define float @src_type_of_earlier_lifetime(i32 %x, float %y) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a, !tbaa !22
  call void @usep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store float %y, ptr %a, !tbaa !24
  %v = load float, ptr %a
  ret float %v
}

define float @tgt_type_of_earlier_lifetime(i32 %x, float %y) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a, !tbaa !22
  call void @usep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store float %y, ptr %a, !tbaa !24
  %v = load float, ptr %a, !tbaa !22
  ret float %v
}

define i32 @src_invariant_of_earlier_lifetime(i32 %x, i32 %y) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  %u = load i32, ptr %a, !invariant.load !0
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @usep(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt_invariant_of_earlier_lifetime(i32 %x, i32 %y) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  %u = load i32, ptr %a, !invariant.load !0
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @usep(ptr %a)
  %v = load i32, ptr %a, !invariant.load !0
  ret i32 %v
}

!0 = !{}
!1 = !{i32 3}
!2 = !{!"address"}
!6 = distinct !{}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.parallel_accesses", !6}
!10 = !{!11}
!11 = distinct !{!11, !12}
!12 = distinct !{!12}
!20 = !{!"root"}
!21 = !{!"int", !20, i64 0}
!22 = !{!21, !21, i64 0}
!23 = !{!"float", !20, i64 0}
!24 = !{!23, !23, i64 0}
