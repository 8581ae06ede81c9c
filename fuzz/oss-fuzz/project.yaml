# For ClusterFuzzLite as it is. A submission to OSS-Fuzz adds homepage, main_repo and primary_contact.
language: c
fuzzing_engines:
  - libfuzzer
  - afl
# MemorySanitizer would need GMP and Z3 instrumented too.
sanitizers:
  - address
  - undefined
