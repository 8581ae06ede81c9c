; An older opt gets the spellings that it knows, and what comes back means the same.
; REQUIRES: opt-15, opt-16, opt-19
; RUN: verify-pass opt verify --opt opt-15 %s | FileCheck %s --check-prefixes=CHECK,V15
; RUN: verify-pass opt verify --opt opt-16 %s | FileCheck %s
; RUN: verify-pass opt verify --opt opt-19 %s | FileCheck %s
; RUN: verify-pass mem2reg --opt opt-15 %s

; CHECK: define {{.*}}@f(ptr nocapture %p, i8 {{.*}}%x)
; CHECK: call void @llvm.lifetime.start.p0(i64 8, ptr %slot)
; CHECK: icmp ult
; V15: or <2 x i32> %got, <i32 1, i32 1>
; V15: argmemonly readonly
define <2 x i32> @f(ptr captures(none) %p, i8 range(i8 0, 9) %x) memory(argmem: read) {
  %slot = alloca <2 x i32>
  call void @llvm.lifetime.start.p0(ptr %slot)
  %at = getelementptr inbounds nuw i8, ptr %p, i64 4
  %small = icmp samesign ult i8 %x, 3
  %got = load <2 x i32>, ptr %at
  %odd = or disjoint <2 x i32> %got, splat (i32 1)
  store <2 x i32> %odd, ptr %slot
  %back = load <2 x i32>, ptr %slot
  ret <2 x i32> %back
}
