<template lang="pug">
main(style="margin: 80px; width: 300px")
  h2 Your basket
  button.pay Pay now
</template>
