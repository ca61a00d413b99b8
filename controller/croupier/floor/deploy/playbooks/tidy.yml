- name: Remove the private folder
  ansible.builtin.file:
    path: "{{ staging.path }}"
    state: absent
  when: staging.path is defined
