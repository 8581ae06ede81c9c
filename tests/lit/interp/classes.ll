; Known faults get their class, and another fault beside one of them does not.
; RUN: not verify-pass compare %s --engine concrete | FileCheck %s

@g = global i8 0

; CHECK-LABEL: @src_undef_store
; CHECK: class: undef-store-elided
define void @src_undef_store(ptr %p) {
  store i8 undef, ptr %p
  ret void
}
define void @tgt_undef_store(ptr %p) {
  ret void
}

; CHECK-LABEL: @src_padding
; CHECK: class: undef-store-elided
define void @src_padding(ptr noalias %p, ptr noalias %q) {
  %v = load { i8, i32 }, ptr %p
  store { i8, i32 } %v, ptr %q
  ret void
}
define void @tgt_padding(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @src_provenance_lost
; CHECK: class: copy-as-integer
define i8 @src_provenance_lost(ptr %p) {
  %a = alloca ptr
  %b = alloca ptr
  store ptr %p, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  %q = load ptr, ptr %b
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_provenance_lost(ptr %p) {
  %a = alloca ptr
  %b = alloca ptr
  store ptr %p, ptr %a
  %n = load i64, ptr %a
  store i64 %n, ptr %b
  %q = load ptr, ptr %b
  %v = load i8, ptr %q
  ret i8 %v
}

; CHECK-LABEL: @src_two_at_once
; CHECK: class: {{copy-as-integer|undef-store-elided}}
define void @src_two_at_once(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)
  store i8 undef, ptr @g
  ret void
}
define void @tgt_two_at_once(ptr %p, ptr %q) {
  %n = load i32, ptr %p, align 1
  store i32 %n, ptr %q, align 1
  ret void
}

; CHECK-LABEL: @src_new_fault_too
; CHECK-NOT: class:
define i1 @src_new_fault_too(ptr %p, i8 %x) {
  store i8 undef, ptr %p
  %v = icmp ult i8 %x, 100
  ret i1 %v
}
define i1 @tgt_new_fault_too(ptr %p, i8 %x) {
  %v = icmp ule i8 %x, 100
  ret i1 %v
}

; CHECK-LABEL: @src_padded_slot_lost
; CHECK-NOT: class:
define i8 @src_padded_slot_lost() {
  %a = alloca { i8, i32 }
  store { i8, i32 } zeroinitializer, ptr %a
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_padded_slot_lost() {
  ret i8 undef
}
